# Precompiles each models/NAME.mlir into build/NAME.mlirbc.
# A run that fails or is stopped leaves its target as it was, so make tries it again.
HLO_OPT ?= hlo-opt
PIPELINE ?= precompile{target=iree}
GATES ?= --forbid custom_call --max-constant-bytes 512MiB
MODELS := $(wildcard models/*.mlir)

.PHONY: all check
all: $(MODELS:models/%.mlir=build/%.mlirbc)

build/%.mlirbc: models/%.mlir
	@mkdir -p $(@D)
	$(HLO_OPT) $< --pipeline='$(PIPELINE)' $(GATES) -o $@

# Fails if a second run would change anything.
check: all
	$(HLO_OPT) build --pipeline='$(PIPELINE)' --check
