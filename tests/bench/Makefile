# SPDX-License-Identifier: GPL-2.0-only
#
# Builds the benchmark's guest program, after the guest tests, whose library it uses:
#
#	make -C tests/bench O=DIR GUEST=DIR CC=aarch64-linux-gnu-gcc

O ?= ../../build/bench
GUEST ?= ../../build/guest

CFLAGS ?= -O2 -g
FLAGS := -std=gnu11 -Wall -Wextra -Wshadow -Wmissing-prototypes -Werror -D_GNU_SOURCE \
	 -I../guest/lib -I../guest/cases -isystem /usr/include/libdrm -MMD -MP

OBJECTS := $(patsubst %.c,$(O)/obj/%.o,$(wildcard *.c))

$(O)/agx-bench: $(OBJECTS) $(addprefix $(GUEST)/obj/,cases/measure.o cases/test.o libguest.a)
	$(CC) $(LDFLAGS) -o $@ $^ -ldrm

$(O)/obj/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(FLAGS) $(CFLAGS) -c -o $@ $<

-include $(OBJECTS:.o=.d)
