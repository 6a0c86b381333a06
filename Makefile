# SPDX-License-Identifier: GPL-2.0-only

KDIR ?= /lib/modules/$(shell uname -r)/build
SOC ?= t8132
KERNEL ?= stock
export SOC

define HELP
On an arm64 machine, with the kernel's headers:
  make [KDIR=DIR]       build build/native/agx.ko
  make install          install it

On any Debian 12 or 13 machine, in an emulated M4 (the first run sets everything up):
  make demo             run a libdrm client, OpenGL ES and Vulkan against the firmware model
  make test [ONLY=...]  run all tests, or the named ones: model, kunit, rig, guest, or a
                        name from tests/guest/suite.list
  make kunit            run the KUnit suites
  make soak [ONLY=...]  run the long tests of tests/guest/soak.list, or the named ones
  make bench [ONLY=...] count the driver's instructions against a minimal driver's, for all
                        rows or the named ones
  make lint [ONLY=...]  run all checks, or the named ones: compile, sparse, checkpatch, shell,
                        python
  make module           cross-compile with W=1 [KERNEL=stock|debug|7.2] [OBJ=mmu/agx_vm.o]
  make clean            remove build/; the cache, by default ~/.cache/agx, stays

tests/rig/run --help tells how to run a command of your own in the guest.
endef

native := -C "$(KDIR)" M="$(CURDIR)" MO="$(CURDIR)/build/native"

# A kernel that was built without Apple support can get RTKit from modules of its own.
has_rtkit = $(shell grep -sw apple_rtkit_boot "$(KDIR)/Module.symvers")

all: check-kdir
	$(MAKE) $(native) $(if $(has_rtkit),,KBUILD_MODPOST_WARN=1) modules
	$(if $(has_rtkit),,@echo "This kernel has no apple-rtkit; agx.ko cannot load without it.")

install: check-kdir
	$(MAKE) $(native) modules_install

module:
	@tests/rig/build-module $(KERNEL) $(OBJ)

demo: check-soc
	@tests/guest/demo

test: check-soc
	@tests/rig/test $(ONLY)

kunit: check-soc
	@tests/rig/test kunit

soak: check-soc
	@tests/rig/test --soak $(ONLY)

bench: check-soc
	@tests/bench/run $(ONLY)

lint:
	@tests/rig/lint $(ONLY)

clean:
	rm -rf build

help:
	@:$(info $(HELP))

check-kdir:
	$(if $(shell test -f "$(KDIR)/Makefile" && echo found),, \
		$(error No kernel headers in $(KDIR). Install them, set KDIR, or see 'make help'))

check-soc:
	$(if $(filter t8132,$(SOC)),,$(error SOC=$(SOC) is not supported; only the M4, t8132, is))

.PHONY: all install module demo test kunit soak bench lint clean help check-kdir check-soc
