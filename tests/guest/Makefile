# SPDX-License-Identifier: GPL-2.0-only
#
# Builds the guest's programs into $(O)/bin:
#
#	make -C tests/guest O=DIR CC=aarch64-linux-gnu-gcc

O ?= ../../build/guest

CFLAGS ?= -O2 -g
FLAGS := -std=gnu11 -Wall -Wextra -Wshadow -Wmissing-prototypes -Werror -D_GNU_SOURCE \
	 -Ilib -isystem /usr/include/libdrm -MMD -MP

objects = $(patsubst %.c,$(O)/obj/%.o,$(wildcard $(1)/*.c))

LIBRARY := $(O)/obj/libguest.a
PROGRAMS := $(patsubst programs/%.c,$(O)/bin/%,$(wildcard programs/*.c))
SCRIPTS := $(patsubst scripts/%,$(O)/bin/%,$(wildcard scripts/*))

all: $(PROGRAMS) $(SCRIPTS)

$(O)/bin/agx-test: $(call objects,cases)
$(O)/bin/agx-ioctl-fuzz: $(call objects,ioctls)
$(O)/bin/agx-gles: LDLIBS += -lEGL -lGLESv2
$(O)/bin/agx-vulkan: LDLIBS += -lvulkan
$(O)/bin/agx-compositor: LDLIBS += -lEGL -lGLESv2 -l:libgbm.so.1
$(O)/obj/programs/agx-compositor.o: FLAGS += $(addprefix -isystem ,$(GBM_INCLUDE))

$(PROGRAMS): $(O)/bin/%: $(O)/obj/programs/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -o $@ $(filter %.o,$^) $(LIBRARY) -ldrm $(LDLIBS)

$(SCRIPTS): $(O)/bin/%: scripts/%
	install -D $< $@

$(LIBRARY): $(call objects,lib)
	$(RM) $@
	$(AR) rcs $@ $^

$(O)/obj/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(FLAGS) $(CFLAGS) -c -o $@ $<

-include $(wildcard $(O)/obj/*/*.d)

.PHONY: all
