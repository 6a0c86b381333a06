/* SPDX-License-Identifier: GPL-2.0-only */
/* The guest around the driver: sysfs, debugfs, the kernel log and processes. */
#ifndef GUEST_SYSTEM_H
#define GUEST_SYSTEM_H

#include <sys/types.h>

#include "check.h"

#define CGROUP	"/sys/fs/cgroup/"
#define NOBODY	65534

/* The whole file, in a buffer that the next call overwrites. */
const char *file_read(const char *path);
__printf(2, 3) void file_write(const char *path, const char *format, ...);

/* The number on the line "NAME: NUMBER" or "NAME NUMBER" of a file. */
u64 file_field(const char *path, const char *name);

/* A path in the device's debugfs folder, in a buffer that the next call overwrites. */
const char *debugfs_path(const char *name);

u64 driver_stat(const char *name);
u64 tvb_stat(const char *name);
u64 meminfo_kib(const char *name);

/* Takes one more piece of RAM for good. With an @advice of MADV_FREE it acts like clean cache. */
void ram_take(int advice);

/* Does so until the line @gauge of /proc/meminfo is nearly 0. */
void ram_fill(const char *gauge, int advice);

u64 param_get(const char *name);
void param_set(const char *name, u64 value);

/* Returns 0 or a positive errno. */
int param_try(const char *name, u64 value);

/* Waits until the driver's workers have nothing left to do or to free. */
void driver_settle(void);

/* A reader of the kernel's messages from now on. */
int log_open(void);

/* The new messages up to @max_level, one a line, in a buffer that the next call overwrites. */
const char *log_read(int log, int max_level);

unsigned int count_matches(const char *text, const char *needle);

/* Like fork(), but the child dies with its parent. */
pid_t child_fork(void);
__noreturn void child_exit(void);

/* Waits for a child, which must succeed. */
void child_join(pid_t child);
void child_kill(pid_t child);

/* A dma-buf of another driver, which is mapped at *@cpu. */
int udmabuf_create(size_t size, void **cpu);

/* Zeroed memory that children share. */
void *shared_alloc(size_t size);

#endif /* GUEST_SYSTEM_H */
