# SPDX-License-Identifier: GPL-2.0-only
#
# Builds host programs from the driver's own files:
#
#	make -C tests/fuzz O=DIR CC=clang fuzz-submit
#	make -C tests/fuzz O=DIR list-blocks

O ?= ../../build/fuzz
TOP := ../..

DRIVER := $(patsubst %,$(TOP)/uapi/agx_%.c,parser render_check inspection walker grammar finding)
HEADERS := kernel.h $(wildcard $(TOP)/uapi/*.h) $(TOP)/fw/agx_command.h $(TOP)/mmu/agx_reader.h

# Empty files stand in for these, since kernel.h has what is needed of them.
STAND_INS := $(patsubst %,$(O)/include/%.h,uapi/drm/asahi_drm $(addprefix linux/, \
	align array_size bitfield bitops bits log2 minmax sizes sprintf string))

FLAGS := -std=gnu11 -O1 -g -Wall -Werror -I$(O)/include -I$(TOP) -include kernel.h

fuzz-submit list-blocks: %: $(O)/%

$(O)/fuzz-submit: FLAGS += -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
$(O)/fuzz-submit: submit.c
$(O)/list-blocks: list-blocks.c

$(O)/fuzz-submit $(O)/list-blocks: $(DRIVER) $(HEADERS) $(STAND_INS) Makefile
	$(CC) $(FLAGS) -o $@ $(filter %.c,$^)

$(STAND_INS):
	install -D -m 644 /dev/null $@

.PHONY: fuzz-submit list-blocks
