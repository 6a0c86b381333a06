/* SPDX-License-Identifier: GPL-2.0-only */
/* Puts one word on the kernel's command line for good, and takes it off again. */
#ifndef AGXCTL_BOOT_LOADER_H
#define AGXCTL_BOOT_LOADER_H

#include "config.h"

/* A way that can be undone exactly and touches nothing of the user's, or else EDITOR_USER. */
enum editor boot_loader_editor(void);

/* Whether the file of EDITOR_GRUB_FOLDER is there. */
bool boot_loader_has_own_file(void);

/* The words that keep initcalls out in grubby's entries, whoever has put them there. */
struct list boot_loader_grubby_words(void);

/* These return false if it is left to the user. The tools' messages go to standard error. */
bool boot_loader_add(enum editor editor, const char *word);
bool boot_loader_remove(enum editor editor, const char *word);

#endif /* AGXCTL_BOOT_LOADER_H */
