// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <fnmatch.h>
#include <regex.h>
#include <string.h>

#include "machine.h"
#include "scrub.h"
#include "system.h"

/* Anything simpler, such as a cheap device's 000000000001, would also be found in addresses. */
#define SHORTEST_IDENTIFIER	6
#define FEWEST_CHARACTERS	4

#define IDENTIFYING_PROPERTY \
	"*@(serial|uuid|udid|ecid|unique|nonce|seed|mac-addr|bd-addr)*"

#define IDENTIFYING_FILES \
	"{/sys/class/{nvme,power_supply,dmi}/*/*serial*,/sys/bus/{usb,soc}/devices/*/serial*," \
	"/sys/class/net/*/address,/etc/machine-id}"

/* For a device that has been unplugged since. The third group is what is overwritten. */
static const char *const shapes[] = {
	"(serial[ _-]?(number|num|no)?[:=] *)([^[:space:]]+)",
	"(\\b)()([[:xdigit:]]{2}(:[[:xdigit:]]{2}){5,})",
	"(\\b)()([[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12})",
};

#define SECRET_GROUP	3

bool is_identifying(const char *property)
{
	return !fnmatch(IDENTIFYING_PROPERTY, property, FNM_EXTMATCH | FNM_CASEFOLD);
}

static bool is_distinctive(const char *value)
{
	size_t different = 0;

	for (const char *c = value; *c; c++)
		different += strchr(value, *c) == c;

	return strlen(value) >= SHORTEST_IDENTIFIER && different >= FEWEST_CHARACTERS;
}

static void add_identifier(struct list *identifiers, const char *path)
{
	const char *value = list_first(split(read_line(path), " "));

	/* The tree's aliases for serial ports are paths. */
	if (value && is_distinctive(value) && *value != '/')
		list_add_once(identifiers, value);
}

struct list find_identifiers(void)
{
	struct list properties = find_paths(DEVICE_TREE "/{*,*/*,*/*/*}");
	struct list files = find_paths(IDENTIFYING_FILES), identifiers = {};

	list_for_each(path, properties) {
		if (is_identifying(basename(path)))
			add_identifier(&identifiers, path);
	}
	list_for_each(path, files)
		add_identifier(&identifiers, path);

	return identifiers;
}

static void scrub_shape(char *text, const char *shape)
{
	regmatch_t groups[SECRET_GROUP + 1], *secret = &groups[SECRET_GROUP];
	regex_t regex;

	if (regcomp(&regex, shape, REG_EXTENDED | REG_ICASE))
		errx(STATUS_UNAVAILABLE, "out of memory");

	for (; !regexec(&regex, text, ARRAY_SIZE(groups), groups, 0); text += secret->rm_eo)
		memset(text + secret->rm_so, 'X', secret->rm_eo - secret->rm_so);
	regfree(&regex);
}

void scrub(char *bytes, size_t size, struct list identifiers)
{
	list_for_each(identifier, identifiers) {
		size_t length = strlen(identifier);

		for (char *at = bytes; (at = memmem(at, bytes + size - at, identifier, length));
		     at += length)
			memset(at, 'X', length);
	}

	/* Binary data would have shapes by chance. */
	for (size_t i = 0; i < ARRAY_SIZE(shapes) && strlen(bytes) == size; i++)
		scrub_shape(bytes, shapes[i]);
}
