/* SPDX-License-Identifier: GPL-2.0-only */
/* What 'agxctl enable' has arranged. One file tells modprobe, and is agxctl's own record too. */
#ifndef AGXCTL_CONFIG_H
#define AGXCTL_CONFIG_H

#include "owned_file.h"

#define CONFIG_PATH		"/etc/modprobe.d/agxctl.conf"
#define THIS_BOOT_CONFIG_PATH	"/run/modprobe.d/agxctl.conf"

/* The kernel itself obeys this word, so it holds in an initramfs too. */
#define WAY_BACK		"module_blacklist=agx"

/* Keeps a built-in driver out. */
#define KERNEL_WORD_KEY		"initcall_blacklist="

enum mode {
	MODE_DISABLED,
	MODE_ONCE,
	MODE_ALWAYS,
};

/* Who has put the word that keeps built-in drivers out on the kernel's command line. */
enum editor {
	EDITOR_NONE,
	EDITOR_USER,
	EDITOR_GRUBBY,
	EDITOR_GRUB_FOLDER,
};

struct config {
	enum mode mode;
	/* The competitors to keep out, by their modules or by their initcalls. */
	struct list modules;
	struct list initcalls;
	enum editor editor;
	/* Set by reading: the file has more in it than the members above. */
	bool edited;
};

const char *mode_name(enum mode mode);

/* "initcall_blacklist=...", or NULL if no built-in driver competes. */
const char *config_kernel_word(const struct config *config);

/* A file that is not ours reads as disabled. */
enum ownership config_read(const char *path, struct config *config);

/* Returns NULL, or what went wrong. */
const char *config_write(const char *path, const struct config *config);

#endif /* AGXCTL_CONFIG_H */
