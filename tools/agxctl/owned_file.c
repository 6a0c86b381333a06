// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "owned_file.h"
#include "system.h"

#define ANY_MARK	"# Written by agxctl, format "
#define MARK		ANY_MARK "1\n"

static const char *error_about(const char *action, const char *path)
{
	return text_of("cannot %s %s: %m%s", action, path,
		       errno == EACCES && geteuid() ? "; run agxctl as root" : "");
}

enum ownership owned_file_read(const char *path, const char **body)
{
	const char *text = read_whole(path, NULL);
	struct stat file;

	if (lstat(path, &file))
		return FILE_ABSENT;
	if (!S_ISREG(file.st_mode) || !after(text, ANY_MARK))
		return FILE_FOREIGN;
	if (!after(text, MARK))
		return FILE_UNKNOWN_FORMAT;
	if (body)
		*body = after(text, MARK);

	return FILE_OURS;
}

const char *owned_file_obstacle(const char *path)
{
	switch (owned_file_read(path, NULL)) {
	case FILE_FOREIGN:
		return text_of("%s was not written by agxctl; give it another name", path);
	case FILE_UNKNOWN_FORMAT:
		return text_of("%s is from a newer agxctl; use that one, or remove the file", path);
	default:
		return NULL;
	}
}

static const char *sync_folder_of(const char *path)
{
	int fd = open(folder_of(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	const char *error = fd < 0 || fsync(fd) ? error_about("sync the folder of", path) : NULL;

	if (fd >= 0)
		close(fd);

	return error;
}

const char *owned_file_write(const char *path, const char *body)
{
	char *draft = text_of("%s/.%s.XXXXXX", folder_of(path), basename(path));
	const char *error = owned_file_obstacle(path);
	int fd;

	if (error)
		return error;
	make_folder(folder_of(path));
	fd = mkostemp(draft, O_CLOEXEC);
	if (fd < 0)
		return error_about("write", path);

	if (dprintf(fd, MARK "%s", body) < 0 || fchmod(fd, 0644) || fsync(fd) ||
	    rename(draft, path)) {
		error = error_about("write", path);
		unlink(draft);
	}
	close(fd);

	return error ?: sync_folder_of(path);
}

static const char *remove_path(const char *path)
{
	return unlink(path) ? error_about("remove", path) : sync_folder_of(path);
}

const char *owned_file_remove(const char *path)
{
	return owned_file_read(path, NULL) == FILE_OURS ? remove_path(path) : NULL;
}

const char *owned_file_set_aside(const char *path, const char **new_path)
{
	unsigned int number = 0;

	do {
		*new_path = text_of("%s.saved-%u", path, ++number);
	} while (exists(*new_path));

	return rename(path, *new_path) ? error_about("rename", path) : sync_folder_of(path);
}

static bool links_to(const char *path, const char *target)
{
	char found[PATH_MAX] = "";

	return readlink(path, found, sizeof(found) - 1) > 0 && equal(found, target);
}

const char *owned_link_create(const char *path, const char *target)
{
	if (links_to(path, target))
		return NULL;
	make_folder(folder_of(path));

	return symlink(target, path) ? error_about("create", path) : sync_folder_of(path);
}

const char *owned_link_remove(const char *path, const char *target)
{
	return links_to(path, target) ? remove_path(path) : NULL;
}
