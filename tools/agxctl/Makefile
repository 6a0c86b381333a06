# SPDX-License-Identifier: GPL-2.0-only
#
# Builds $(O)/agxctl from every C file here:
#
#	make -C tools/agxctl [O=DIR] [CC=...] [CFLAGS=...]

TOP := ../..
O ?= $(TOP)/build/agxctl
VERSION := $(shell sed -n 's/^PACKAGE_VERSION="\(.*\)"$$/\1/p' $(TOP)/dkms.conf)

CFLAGS ?= -O2 -g
FLAGS := -std=gnu11 -Wall -Wextra -Wshadow -Wmissing-prototypes -D_GNU_SOURCE \
	 -DAGX_VERSION='"$(VERSION)"' -iquote $(TOP) -MMD -MP

OBJECTS := $(patsubst %.c,$(O)/%.o,$(wildcard *.c))

$(O)/agxctl: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(O)/%.o: %.c Makefile $(TOP)/dkms.conf
	@mkdir -p $(@D)
	$(CC) $(FLAGS) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

-include $(OBJECTS:.o=.d)
