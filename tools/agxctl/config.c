// SPDX-License-Identifier: GPL-2.0-only
/*
 * Format 1 is this text to the byte, comments included: a file that differs from what its contents
 * would give counts as edited. tests/agxctl/fixtures has examples that must stay readable.
 */
#include "config.h"

#define MODE_KEY	"# mode: "
#define INITCALL_KEY	"# initcall: "
#define EDITOR_KEY	"# command line: "
#define MODULE_KEY	"blacklist "

static const char *const mode_names[] = {
	[MODE_DISABLED] = "disabled",
	[MODE_ONCE] = "once",
	[MODE_ALWAYS] = "always",
};

static const char *const editor_names[] = {
	[EDITOR_NONE] = "none",
	[EDITOR_USER] = "user",
	[EDITOR_GRUBBY] = "grubby",
	[EDITOR_GRUB_FOLDER] = "grub.d",
};

const char *mode_name(enum mode mode)
{
	return mode_names[mode];
}

const char *config_kernel_word(const struct config *config)
{
	if (!config->initcalls.count)
		return NULL;

	return text_of(KERNEL_WORD_KEY "%s", list_join(config->initcalls, ","));
}

static const char *compose(const struct config *config)
{
	struct list lines = {};

	list_add(&lines, "# 'agxctl disable' removes this file. Put your own options in agx.conf.");
	list_add(&lines, text_of(MODE_KEY "%s", mode_names[config->mode]));
	list_for_each(initcall, config->initcalls)
		list_add(&lines, text_of(INITCALL_KEY "%s", initcall));
	if (config->editor != EDITOR_NONE)
		list_add(&lines, text_of(EDITOR_KEY "%s", editor_names[config->editor]));

	/* For one boot, only 'agxctl boot' may start the GPU, and not a copy in an initramfs. */
	list_add(&lines, config->mode == MODE_ONCE ? MODULE_KEY "agx" :
						     "options agx force_probe=1");
	list_for_each(module, config->modules)
		list_add(&lines, text_of(MODULE_KEY "%s", module));

	return text_of("%s\n", list_join(lines, "\n"));
}

static struct list values_of(const char *body, const char *key)
{
	struct list lines = split(body, "\n"), values = {};

	list_for_each(line, lines) {
		const char *value = after(line, key);

		if (value && is_plain(value) && !equal(value, "agx"))
			list_add(&values, value);
	}

	return values;
}

enum ownership config_read(const char *path, struct config *config)
{
	const char *body;
	enum ownership ownership = owned_file_read(path, &body);

	*config = (struct config){};
	if (ownership != FILE_OURS)
		return ownership;

	config->mode = equal(line_after(body, MODE_KEY), "once") ? MODE_ONCE : MODE_ALWAYS;
	config->modules = values_of(body, MODULE_KEY);
	config->initcalls = values_of(body, INITCALL_KEY);
	for (size_t i = 0; i < ARRAY_SIZE(editor_names) && config->initcalls.count; i++) {
		if (equal(line_after(body, EDITOR_KEY), editor_names[i]))
			config->editor = i;
	}
	config->edited = !equal(body, compose(config));

	return ownership;
}

const char *config_write(const char *path, const struct config *config)
{
	return owned_file_write(path, compose(config));
}
