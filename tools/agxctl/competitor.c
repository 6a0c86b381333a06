// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>
#include <string.h>

#include "competitor.h"
#include "machine.h"
#include "system.h"

bool find_holder(struct competitor *holder)
{
	const char *node = gpu_node(), *driver = node_driver(node), *module;

	if (!driver || equal(driver, "agx"))
		return false;

	/* Older kernels give a built-in driver no link to a module. */
	module = link_name(path_in(node_device(node), "driver/module"));
	holder->module = module_name(module ?: driver);
	holder->built_in = !module_is_loaded(holder->module);

	return true;
}

static void add_competitor(struct list *list, const char *module)
{
	if (!equal(module, "agx") && is_plain(module))
		list_add_once(list, module);
}

/* A line is "alias PATTERN MODULE". */
static void match_modules(struct list *modules, const char *modalias)
{
	struct list lines = split(read_whole(modules_path("modules.alias"), NULL), "\n");

	list_for_each(line, lines) {
		struct list words = split(after(line, "alias of:"), " ");

		if (words.count == 2 && !fnmatch(words.items[0], modalias, 0))
			add_competitor(modules, module_name(words.items[1]));
	}
}

/* An entry is "MODULE.alias=PATTERN". */
static void match_built_in(struct list *built_in, const char *modalias)
{
	size_t size;
	const char *bytes = read_whole(modules_path("modules.builtin.modinfo"), &size);
	struct list entries = split_at_nul(bytes, size);

	list_for_each(entry, entries) {
		size_t length = strcspn(entry, ".");
		const char *pattern = after(entry + length, ".alias=of:");

		if (pattern && !fnmatch(pattern, modalias, 0))
			add_competitor(built_in, module_name(copy_bytes(entry, length)));
	}
}

void find_competitors(struct list *modules, struct list *built_in)
{
	const char *device = node_device(gpu_node());
	const char *modalias = device ? after(read_line(path_in(device, "modalias")), "of:") : NULL;
	struct competitor holder;

	if (find_holder(&holder))
		add_competitor(holder.built_in ? built_in : modules, holder.module);
	if (modalias) {
		match_modules(modules, modalias);
		match_built_in(built_in, modalias);
	}
}

const char *describe_competitor(const struct competitor *competitor)
{
	if (competitor->built_in)
		return text_of("%s, which is built into the kernel", competitor->module);

	return text_of("the module %s", competitor->module);
}

/* The names of the kernel's own symbols that start with @prefix. A module's end in a tab. */
static struct list find_symbols(const char *kallsyms, const char *prefix)
{
	const char *start = text_of(" %s", prefix);
	struct list names = {};

	for (const char *at = kallsyms; (at = strstr(at, start));) {
		size_t length = strcspn(++at, "\t\n");

		if (at[length] != '\t')
			list_add(&names, copy_bytes(at, length));
	}

	return names;
}

/* The kernel goes by the name alone, and would skip every initcall that has it. */
static const char *if_unique(const char *kallsyms, const char *function)
{
	struct list names = find_symbols(kallsyms, function);
	unsigned int count = 0;

	list_for_each(name, names)
		count += equal(name, function);

	return count == 1 && is_plain(function) ? function : NULL;
}

/*
 * A C driver's entry in the table of initcalls is __initcall__kmod_MODULE__COUNTER_LINE_FUNCTION6,
 * where 6 is the level of drivers. Only a kernel with CONFIG_KALLSYMS_ALL lists it. With clang's
 * LTO, the entry points to a stub that is named likewise.
 */
static const char *registered_initcall(const char *kallsyms, const char *module)
{
	const char *prefix = text_of("__initcall__kmod_%s__", module);
	struct list stubs = find_symbols(kallsyms, text_of("__initstub__kmod_%s__", module));
	struct list entries = stubs.count ? stubs : find_symbols(kallsyms, prefix);

	list_for_each(entry, entries) {
		const char *function = after(entry, prefix);

		if (entry[strlen(entry) - 1] != '6')
			continue;
		if (!function)
			return if_unique(kallsyms, entry);

		for (int i = 0; i < 2 && *function; i++)
			function += strspn(function, "0123456789") + 1;
		if (*function)
			return if_unique(kallsyms, copy_bytes(function, strlen(function) - 1));
	}

	return NULL;
}

const char *find_initcall(const char *module)
{
	const char *kallsyms = read_whole("/proc/kallsyms", NULL) ?: "";

	/* Rust's module! macro makes the second name. The last two are C's custom. */
	return registered_initcall(kallsyms, module) ?:
	       if_unique(kallsyms, text_of("__%s_init", module)) ?:
	       if_unique(kallsyms, text_of("%s_driver_init", module)) ?:
	       if_unique(kallsyms, text_of("%s_init", module));
}
