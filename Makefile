# SPDX-License-Identifier: GPL-2.0-only

KDIR ?= /lib/modules/$(shell uname -r)/build
OUTPUT := build/native
SOC ?= t8132
KERNEL ?= stock
export SOC

define HELP
On a Mac, with the kernel's headers (see docs/install.md):
  sudo make install     install the module through DKMS, and agxctl [PREFIX=/usr/local]
  sudo make uninstall   remove both, from the next boot on
  make [KDIR=DIR]       only build build/native/agx.ko

On any Debian 12 or 13 machine, in an emulated M4, or with SOC=t8140 an A18 Pro (the first run
sets everything up):
  make demo             run a libdrm client, OpenGL ES and Vulkan against the firmware model
  make test [ONLY=...]  run all tests, or the named ones: model, kunit, rig, guest, or a
                        name from tests/guest/suite.list
  make kunit            run the KUnit suites
  make soak [ONLY=...]  run the long tests, or the named ones: leaks, guest, or a name
                        from tests/guest/soak.list
  make coverage [ONLY=...]
                        measure which of the driver's lines the tests run, with gcov
  make bench [ONLY=...] count the driver's instructions against a minimal driver's, for all
                        rows or the named ones
  make lint [ONLY=...]  run all checks, or the named ones: compile, sparse, comments,
                        checkpatch, shell, python
  make module           cross-compile with W=1 [KERNEL=stock|debug|7.2] [OBJ=mmu/agx_vm.o]
  make packages         build a .deb and an .rpm in build/packages
  make clean            remove build/; the cache, by default ~/.cache/agx, stays

LANES=N runs N tests at once, instead of one for each processor.
tests/rig/run --help tells how to run a command of your own in the guest.
endef

# The KUnit suites are no part of an installation, and pahole is optional.
native = -C "$(KDIR)" M="$(CURDIR)" MO="$(CURDIR)/$(OUTPUT)" CONFIG_KUNIT= \
	 $(if $(shell command -v pahole),,CONFIG_DEBUG_INFO_BTF_MODULES= CONFIG_PAHOLE_VERSION=0) \
	 $(if $(shell grep -sx CONFIG_CC_IS_CLANG=y "$(KDIR)/include/config/auto.conf"), \
		LLVM=$(or $(LLVM),1))

# A kernel that was built without Apple support can get RTKit from modules of its own. Unless
# KBUILD_EXTRA_SYMBOLS names their symbols, a list made here tells modpost to expect them.
has_rtkit = $(shell grep -sw apple_rtkit_boot "$(KDIR)/Module.symvers" $(KBUILD_EXTRA_SYMBOLS))
rtkit_symbols = $(CURDIR)/$(OUTPUT)/apple-rtkit.symvers

all: check-kdir
	@mkdir -p $(OUTPUT)
ifneq ($(has_rtkit),)
	$(MAKE) $(native) modules
else
	@grep -oh 'apple_rtkit_[a-z_]*(' fw/*.c | sort -u | \
		sed 's/\(.*\)(/0x0\t\1\tapple-rtkit\tEXPORT_SYMBOL_GPL\t/' >$(rtkit_symbols)
	$(MAKE) $(native) KBUILD_EXTRA_SYMBOLS="$(KBUILD_EXTRA_SYMBOLS) $(rtkit_symbols)" modules
	@echo "agx: this kernel lacks CONFIG_APPLE_RTKIT: agx.ko loads only after an apple-rtkit.ko"
endif

install:
	@packaging/install add

uninstall:
	@packaging/install remove

packages:
	@tests/install/make-packages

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

coverage: check-soc
	@tests/rig/coverage $(ONLY)

bench: check-soc
	@tests/bench/run $(ONLY)

lint:
	@tests/rig/lint $(ONLY)

clean:
	rm -rf build

help:
	@:$(info $(HELP))

check-kdir:
	$(if $(word 2,$(CURDIR)),$(error Kbuild cannot work in a path with a space: "$(CURDIR)"))
	@packaging/check-kernel "$(KDIR)" >&2

check-soc:
	$(if $(filter t8132 t8140,$(SOC)),,$(error SOC=$(SOC) is not t8132 (M4) or t8140 (A18 Pro)))

.PHONY: all install uninstall packages module demo test kunit soak coverage bench lint clean help
.PHONY: check-kdir check-soc
