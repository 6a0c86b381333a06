// SPDX-License-Identifier: GPL-2.0-only
/* doctor's check of which Mesa a program would get. It reads Mesa's files, and runs none. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "doctor.h"
#include "system.h"

#define SYSTEM_FOLDERS	"/usr/{local/,}{lib/aarch64-linux-gnu,lib64,lib}"
#define SIDE_FOLDERS	"/opt/*/{lib/aarch64-linux-gnu,lib64,lib}"
#define NEED_THE_FORK	"install Gravity Linux's Mesa; see docs/mesa.md in agx's source"

/* Both of the fork's drivers have this name of the shader architecture in their messages. */
#define FORK_MARK	"Apple9"

static bool is_fork(const char *library)
{
	int fd = open(library, O_RDONLY | O_CLOEXEC);
	void *bytes = MAP_FAILED;
	struct stat file;
	bool found;

	if (fd < 0)
		return false;
	if (!fstat(fd, &file))
		bytes = mmap(NULL, file.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	close(fd);
	if (bytes == MAP_FAILED)
		return false;

	found = memmem(bytes, file.st_size, FORK_MARK, strlen(FORK_MARK));
	munmap(bytes, file.st_size);

	return found;
}

/* OpenGL's library first, since that is what a desktop needs. */
static struct list libraries_in(const char *folders)
{
	return find_paths("%s/{libgallium-*.so,libvulkan_asahi.so}", folders);
}

static const char *library_in_use(void)
{
	struct list folders = split(getenv("LD_LIBRARY_PATH"), ":");
	struct list files = find_paths("/etc/ld.so.conf.d/*.conf");

	list_for_each(file, files) {
		struct list lines = split(read_whole(file, NULL), "\n");

		list_for_each(line, lines) {
			if (*line == '/')
				list_add(&folders, line);
		}
	}
	list_add(&folders, SYSTEM_FOLDERS);
	list_for_each(folder, folders) {
		const char *library = list_first(libraries_in(folder));

		if (library)
			return library;
	}

	return NULL;
}

struct finding check_mesa(void)
{
	struct list beside = libraries_in(SIDE_FOLDERS);
	const char *library = library_in_use();

	if (library && is_fork(library))
		return passed("%s is from the fork; which chips it knows is not checked", library);
	if (library && equal(driver_parameter("allow_upstream_mesa"), "Y"))
		return warning("on a Mac, remove allow_upstream_mesa=1: it is for the test rig",
			       "%s is upstream Mesa, and is let through to the GPU", library);

	list_for_each(other, beside) {
		if (is_fork(other))
			return warning("to use it, put its folder in LD_LIBRARY_PATH",
				       "the fork is installed but not in use: %s", other);
	}

	if (!library)
		return warning(NEED_THE_FORK, "no Mesa was found");

	return warning(NEED_THE_FORK, "%s is upstream Mesa, which renders in software", library);
}
