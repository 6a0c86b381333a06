# SPDX-License-Identifier: GPL-2.0-only
#
#   make O=DIR          builds libagxmodel.so and model-dts in DIR
#   make O=DIR check    builds the model's own tests with sanitizers and runs them (TAP)

O ?= $(CURDIR)/build
CFLAGS ?= -O2 -g

flags := -std=gnu11 -D_GNU_SOURCE -I. -Wall -Wextra -Werror -Wno-unused-parameter \
	 -Wno-missing-field-initializers -ffp-contract=off -MMD -MP
sanitize := -O1 -fsanitize=address,undefined -fno-sanitize-recover=all

sources := $(wildcard *.c g[0-9]*/*.c)
objects := $(sources:%.c=$(O)/lib/%.o)
dts_objects := $(O)/lib/dts/main.o $(objects)
test_objects := $(patsubst %.c,$(O)/check/%.o,$(sources) $(wildcard tests/*.c))

all: $(O)/libagxmodel.so $(O)/model-dts

check: $(O)/model-tests
	@$<

$(O)/libagxmodel.so: $(objects) exports.map
	$(CC) $(LDFLAGS) -shared -Wl,--no-undefined,--version-script=exports.map -o $@ $(objects)

$(O)/model-dts: $(dts_objects)
	$(CC) $(LDFLAGS) -o $@ $^

$(O)/model-tests: $(test_objects)
	$(CC) $(LDFLAGS) $(sanitize) -o $@ $^

$(O)/lib/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(flags) $(CFLAGS) -fPIC -c -o $@ $<

$(O)/check/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(flags) $(CFLAGS) $(sanitize) -c -o $@ $<

-include $(dts_objects:.o=.d) $(test_objects:.o=.d)

.PHONY: all check
