# SPDX-License-Identifier: GPL-2.0-only
#
# Builds $(O)/agxctl from every C file here, and installs it:
#
#	make -C tools/agxctl [O=DIR] [CC=...] [CFLAGS=...]
#	make -C tools/agxctl install|uninstall [DESTDIR=DIR] [PREFIX=/usr/local]

TOP := ../..
O ?= $(TOP)/build/agxctl
PREFIX ?= /usr/local

PROGRAM := $(DESTDIR)$(PREFIX)/bin/agxctl
MANUAL := $(DESTDIR)$(PREFIX)/share/man/man8/agxctl.8
COMPLETION := $(DESTDIR)$(PREFIX)/share/bash-completion/completions/agxctl

dkms_setting = '$(shell sed -n 's/^$(1)=\(".*"\)$$/\1/p' $(TOP)/dkms.conf)'

# The system's headers can be older than the UAPI. Those of a kernel that agx builds for have it.
UAPI_HEADER := $(lastword $(wildcard /lib/modules/*/build/include/uapi/drm/asahi_drm.h \
				     /lib/modules/*/source/include/uapi/drm/asahi_drm.h))

CFLAGS ?= -O2 -g
DRM_CFLAGS ?= $(shell pkg-config --cflags libdrm 2>/dev/null || echo -I/usr/include/libdrm)
FLAGS := -std=gnu11 -Wall -Wshadow -Wmissing-prototypes -D_GNU_SOURCE -iquote $(TOP) -MMD -MP \
	 $(patsubst -I%,-isystem %,$(DRM_CFLAGS)) -idirafter $(O)/empty \
	 $(patsubst %/drm/asahi_drm.h,-idirafter %,$(UAPI_HEADER)) \
	 -DAGX_VERSION=$(call dkms_setting,PACKAGE_VERSION) \
	 -DAGX_OLDEST_KERNEL=$(call dkms_setting,BUILD_EXCLUSIVE_KERNEL_MIN) \
	 -DAGX_NEWEST_KERNEL=$(call dkms_setting,BUILD_EXCLUSIVE_KERNEL_MAX) \
	 -DAGX_KERNEL_OPTIONS=$(call dkms_setting,BUILD_EXCLUSIVE_CONFIG)

# The driver's own parser of the GPU's node. driver_code.h stands in for the kernel's headers,
# and those that user space does not have are left empty.
DRIVER_SOURCES := fw/agx_f32.c fw/agx_props.c fw/g16/agx_g16_platform.c fw/g16/agx_g16_tuning.c \
		  fw/g17/agx_g17_chip.c fw/g17/agx_g17_platform.c
EMPTY_HEADERS := $(patsubst %,$(O)/empty/linux/%.h,align args array_size bitfield bits build_bug \
		   compiler math math64 minmax sizes sprintf stdarg time64 unaligned)

OBJECTS := $(patsubst %.c,$(O)/%.o,$(wildcard *.c) $(DRIVER_SOURCES))

$(O)/agxctl: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -ldrm $(LDLIBS)

$(O)/%.o: %.c Makefile $(TOP)/dkms.conf | $(EMPTY_HEADERS)
	$(CC) $(FLAGS) -Wextra $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

$(O)/fw/%.o: $(TOP)/fw/%.c Makefile | $(EMPTY_HEADERS)
	@mkdir -p $(@D)
	$(CC) $(FLAGS) -include driver_code.h $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

$(EMPTY_HEADERS):
	@mkdir -p $(@D)
	@touch $@

install: $(O)/agxctl
	install -D -m 755 $< "$(PROGRAM)"
	install -D -m 644 agxctl.8 "$(MANUAL)"
	install -D -m 644 agxctl.bash "$(COMPLETION)"

uninstall:
	rm -f "$(PROGRAM)" "$(MANUAL)" "$(COMPLETION)"

-include $(OBJECTS:.o=.d)

.PHONY: install uninstall
