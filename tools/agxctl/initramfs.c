// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "initramfs.h"
#include "system.h"

/* Debian's update-initramfs comes first, since it is also the front end of dracut there. */
static const struct tool {
	const char *program;
	const char *list;
	const char *rebuild;
} tools[] = {
	{ "update-initramfs",
	  "image=/boot/initrd.img-$(uname -r); lsinitramfs $image || lsinitrd $image",
	  "update-initramfs -u -k all" },
	{ "dracut", "lsinitrd", "dracut --force --regenerate-all" },
	{ "mkinitcpio", "lsinitcpio /boot/initramfs-$(cat /lib/modules/$(uname -r)/pkgbase).img",
	  "mkinitcpio -P" },
};

static const char *step_with(const struct tool *tool, struct list modules)
{
	struct output listing = run_shell("{ %s; } 2>/dev/null", tool->list);
	const char *files = module_name(listing.bytes);

	if (!listing.succeeded)
		return text_of("If the initramfs holds %s, run '%s'.", list_join(modules, " or "),
			       tool->rebuild);

	list_for_each(module, modules) {
		if (strstr(files, text_of("/%s.ko", module)))
			return text_of("The initramfs holds %s: run '%s'.", module, tool->rebuild);
	}

	return NULL;
}

const char *initramfs_step(struct list modules)
{
	for (size_t i = 0; i < ARRAY_SIZE(tools); i++) {
		if (has_program(tools[i].program))
			return step_with(&tools[i], modules);
	}

	return NULL;
}
