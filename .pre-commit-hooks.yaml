- id: hlo-opt
  name: hlo-opt
  description: Check that StableHLO programs verify, and pass the pipeline and gates that are set.
  entry: hlo-opt --check
  language: python
  files: \.(mlir|mlirbc)$
  require_serial: true
- id: hlo-opt-fix
  name: hlo-opt (fix)
  description: Rewrite the StableHLO programs that the pipeline changes.
  entry: hlo-opt --in-place
  args: [--pipeline=optimize]
  language: python
  files: \.(mlir|mlirbc)$
  require_serial: true
