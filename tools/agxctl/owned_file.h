/* SPDX-License-Identifier: GPL-2.0-only */
/* Files that agxctl writes among the user's. Their first line says so, and gives their format. */
#ifndef AGXCTL_OWNED_FILE_H
#define AGXCTL_OWNED_FILE_H

#include "text.h"

enum ownership {
	FILE_ABSENT,
	FILE_OURS,
	/* From an agxctl with another format. */
	FILE_UNKNOWN_FORMAT,
	FILE_FOREIGN,
};

/* For one of ours, @body is set to what follows the mark. It may be NULL. */
enum ownership owned_file_read(const char *path, const char **body);

/* NULL if @path is absent or ours, and otherwise why it must be left alone. */
const char *owned_file_obstacle(const char *path);

/*
 * Each of these is all or nothing, and is on the disk when it returns. They return NULL or what
 * went wrong. Removing leaves alone what is not ours, and setting aside gives the file a new name
 * that no program reads.
 */
const char *owned_file_write(const char *path, const char *body);
const char *owned_file_remove(const char *path);
const char *owned_file_set_aside(const char *path, const char **new_path);

/* Likewise for a symbolic link to @target. */
const char *owned_link_create(const char *path, const char *target);
const char *owned_link_remove(const char *path, const char *target);

#endif /* AGXCTL_OWNED_FILE_H */
