// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "boot_loader.h"
#include "system.h"

#define GRUB_FOLDER	"/etc/default/grub.d"
#define GRUB_FILE	GRUB_FOLDER "/agxctl.cfg"

static struct output grubby_entries(void)
{
	return run_shell("grubby --info=ALL 2>/dev/null");
}

/* grubby replaces a word that has the same key, so it would drop the user's own. */
static bool grubby_is_safe(void)
{
	struct output entries = grubby_entries();

	return entries.succeeded && !strstr(entries.bytes, KERNEL_WORD_KEY);
}

struct list boot_loader_grubby_words(void)
{
	struct list all = split(grubby_entries().bytes, " \t\n\""), words = {};

	list_for_each(word, all) {
		if (after(word, KERNEL_WORD_KEY) && is_plain(word))
			list_add_once(&words, word);
	}

	return words;
}

enum editor boot_loader_editor(void)
{
	if (has_program("grubby"))
		return grubby_is_safe() ? EDITOR_GRUBBY : EDITOR_USER;
	if (has_program("update-grub") && exists(GRUB_FOLDER) && !owned_file_obstacle(GRUB_FILE))
		return EDITOR_GRUB_FOLDER;

	return EDITOR_USER;
}

bool boot_loader_has_own_file(void)
{
	return owned_file_read(GRUB_FILE, NULL) == FILE_OURS;
}

static bool update_grub(void)
{
	return run_shell("update-grub >&2").succeeded;
}

static bool add_to_grub_folder(const char *word)
{
	const char *line = text_of("GRUB_CMDLINE_LINUX=\"$GRUB_CMDLINE_LINUX %s\"\n", word);

	if (!owned_file_write(GRUB_FILE, line) && update_grub())
		return true;
	owned_file_remove(GRUB_FILE);

	return false;
}

bool boot_loader_add(enum editor editor, const char *word)
{
	if (editor == EDITOR_GRUBBY)
		return run_shell("grubby --update-kernel=ALL --args=%s >&2", word).succeeded;

	return editor == EDITOR_GRUB_FOLDER && add_to_grub_folder(word);
}

bool boot_loader_remove(enum editor editor, const char *word)
{
	if (editor == EDITOR_GRUBBY)
		return run_shell("grubby --update-kernel=ALL --remove-args=%s >&2", word).succeeded;

	return editor == EDITOR_GRUB_FOLDER && !owned_file_remove(GRUB_FILE) && update_grub();
}
