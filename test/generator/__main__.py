"""The long run: `PYTHONPATH=test python -m generator --minutes 60`."""

import random
import sys
import time
import zlib
from collections import Counter
from contextlib import suppress
from pathlib import Path

import click

from hlo_opt.check.worker import Worker
from hlo_opt.pipeline.steps import resolve
from hlo_opt.support.registry import registry
from hlo_opt.support.usage import UsageError
from hlo_opt.support.wording import gist

from .moves import FAMILIES
from .properties import (
    FAST_MATH,
    PIPELINES,
    Pipeline,
    Tally,
    reproducer,
    smallest,
    violation,
)
from .strategy import for_each

BATCH = 100
REPORT_SECONDS = 60


class Campaign:
    def __init__(self, worker, directory):
        self.worker, self.directory = worker, directory
        self.tally, self.failures, self.start = Tally(), Counter(), time.monotonic()

    @property
    def seconds(self):
        return time.monotonic() - self.start

    def test(self, program, pipeline):
        if not (failure := violation(program, pipeline, self.worker, self.tally)):
            return
        program, failure = smallest(program, failure, pipeline, self.worker)
        # The numbers in a difference vary with the program; the rules that it needs do not.
        cause = "" if failure.property == "agrees" else gist(failure.message)
        digest = zlib.crc32(repr((cause, failure.rules)).encode())
        path = self.directory / f"{failure.property}-{digest:08x}.mlir"
        self.failures[path] += 1
        if self.failures[path] == 1:
            self.directory.mkdir(parents=True, exist_ok=True)
            path.write_text(reproducer(program, failure, pipeline))
            click.echo(f"{path}: {gist(failure.message)}")

    def report(self):
        rate = self.tally.programs / self.seconds
        click.echo(f"{self.seconds:.0f} s, {rate:.1f} programs a second: {self.tally}")

    def conclude(self):
        self.report()
        click.echo("Firings by rule:")
        for name, count in self.tally.firings.most_common():
            click.echo(f"{count:8} {name}")
        idle = sorted(registry().rules.keys() - self.tally.firings)
        click.echo(f"Never fired: {', '.join(idle) or 'none'}")
        click.echo(f"Distinct failures: {len(self.failures)}")
        for path, count in self.failures.most_common():
            click.echo(f"{count:8} {path}")


@click.command(context_settings={"show_default": True})
@click.option("--minutes", default=1.0, help="How long to run.")
@click.option(
    "--pipeline",
    "names",
    multiple=True,
    help=f"A pipeline's text, or one of {', '.join(PIPELINES)}. By default, each of those.",
)
@click.option("--fast-math", is_flag=True, help="Grant every freedom.")
@click.option("--families", default="", help=f"Some of {','.join(sorted(FAMILIES))}.")
@click.option("--idempotent", is_flag=True, help="Require it of a pipeline given as text too.")
@click.option("--seed", type=int, help="By default, a random one.")
@click.option("--output-dir", type=Path, default="build/failures", help="Where failures go.")
def main(minutes, names, fast_math, families, idempotent, seed, output_dir):
    """Tests pipelines on generated programs. Exits 1 if any property failed."""
    families = tuple(filter(None, families.split(",")))
    if unknown := set(families) - FAMILIES.keys():
        raise click.UsageError(f"no family is named '{min(unknown)}'; see --help")
    pipelines = []
    for name in names or PIPELINES:
        pipeline = PIPELINES.get(name) or Pipeline(name, idempotent=idempotent)
        pipeline = pipeline._replace(families=families or pipeline.families)
        pipelines.append(pipeline._replace(fast_math=FAST_MATH) if fast_math else pipeline)
        try:
            resolve(pipeline.text)
        except UsageError as error:
            raise click.UsageError(str(error)) from None
    seed = random.randrange(10**6) if seed is None else seed
    click.echo(f"Seed {seed}")

    with Worker() as worker:
        campaign = Campaign(worker, output_dir)
        with suppress(KeyboardInterrupt):
            reported = 0
            for program, pipeline in _cases(pipelines, random.Random(seed)):
                campaign.test(program, pipeline)
                if campaign.seconds > 60 * minutes:
                    break
                if campaign.seconds > reported + REPORT_SECONDS:
                    reported = campaign.seconds
                    campaign.report()
        campaign.conclude()
    sys.exit(bool(campaign.failures))


def _cases(pipelines, seeds):
    while True:
        for pipeline in pipelines:
            batch = []
            count = pipeline.examples if len(pipelines) > 1 else BATCH
            for_each(pipeline.programs(), count, batch.append, seeds.getrandbits(64))
            yield from ((program, pipeline) for program in batch)


if __name__ == "__main__":
    main()
