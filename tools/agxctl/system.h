/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the running system: files, other programs' output, and what the kernel says of itself. */
#ifndef AGXCTL_SYSTEM_H
#define AGXCTL_SYSTEM_H

#include "text.h"

/* The bytes with a NUL after them, or NULL with errno set. @size may be NULL. */
char *read_whole(const char *path, size_t *size);

/* The first line without its end, or NULL. */
char *read_line(const char *path);

bool exists(const char *path);
const char *path_in(const char *folder, const char *name);

/* @path is absolute. */
const char *folder_of(const char *path);

/* With those above it. A failure shows when the folder is used. */
void make_folder(const char *path);

/* Where @path leads once all links are followed, or NULL. */
const char *resolve(const char *path);

/* The last part of that, or NULL. */
const char *link_name(const char *path);

/* The paths that match a shell pattern, which may have braces. */
__printf(1, 2) struct list find_paths(const char *format, ...);

bool has_program(const char *name);

struct output {
	bool succeeded;
	char *bytes;
	size_t size;
};

/* Runs a shell command with no input. Anything put into it must be plain or be quoted. */
__printf(1, 2) struct output run_shell(const char *format, ...);

const char *kernel_release(void);

/* A path in the running kernel's folder of modules. */
const char *modules_path(const char *name);

/* The text of the running kernel's configuration, or NULL. */
const char *kernel_config(void);

/* NULL if the caller may not read it. */
const char *kernel_log(void);

/* The comma-separated values of every @key= on the kernel's command line. */
struct list command_line_values(const char *key);

/* Names have underscores, as the kernel spells them. */
const char *module_name(const char *name);
bool module_is_loaded(const char *name);

/* The module's file as depmod lists it for the running kernel, or NULL. */
const char *module_file(const char *name);

/* A parameter of the loaded agx module, or NULL. */
const char *driver_parameter(const char *name);

#endif /* AGXCTL_SYSTEM_H */
