// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <syslog.h>
#include <unistd.h>

#include <linux/membarrier.h>
#include <linux/udmabuf.h>

#include "client.h"
#include "system.h"

#define TEXT_SIZE	(256 * SZ_1K)
#define LOG_RECORD_SIZE	2048
#define RAM_STEP	(4 * SZ_1M)
#define NEARLY_FULL_KIB	(16 * SZ_1K)
#define QUIET_MS	40
#define QUIET_SAMPLES	3

static int must_open(const char *path, int flags)
{
	int fd = open(path, flags | O_CLOEXEC);

	if (fd < 0)
		FAIL("cannot open %s: %s", path, strerror(errno));
	return fd;
}

const char *file_read(const char *path)
{
	static char text[TEXT_SIZE];
	int fd = must_open(path, O_RDONLY);
	size_t size = 0;
	ssize_t got;

	do {
		got = MUST(read(fd, text + size, sizeof(text) - 1 - size));
		size += got;
	} while (got);
	close(fd);
	text[size] = '\0';
	return text;
}

void file_write(const char *path, const char *format, ...)
{
	int fd = must_open(path, O_WRONLY | O_TRUNC);
	va_list args;

	va_start(args, format);
	if (vdprintf(fd, format, args) < 0)
		FAIL("cannot write %s: %s", path, strerror(errno));
	va_end(args);
	close(fd);
}

u64 file_field(const char *path, const char *name)
{
	size_t length = strlen(name);

	for (const char *line = file_read(path); line; line = strchr(line, '\n')) {
		line += *line == '\n';
		if (!strncmp(line, name, length) && (line[length] == ':' || line[length] == ' '))
			return strtoull(line + length + 1, NULL, 0);
	}
	FAIL("%s has no line \"%s\"", path, name);
}

const char *debugfs_path(const char *name)
{
	static char path[PATH_MAX];

	snprintf(path, sizeof(path), "/sys/kernel/debug/dri/%d/%s", device_minor(), name);
	return path;
}

u64 driver_stat(const char *name)
{
	return file_field(debugfs_path("stats"), name);
}

u64 tvb_stat(const char *name)
{
	return file_field(debugfs_path("tvb"), name);
}

u64 meminfo_kib(const char *name)
{
	return file_field("/proc/meminfo", name);
}

void ram_take(int advice)
{
	void *memory = mmap(NULL, RAM_STEP, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);

	CHECK(memory != MAP_FAILED);
	MUST(madvise(memory, RAM_STEP, advice));
}

void ram_fill(const char *gauge, int advice)
{
	/* The kernel keeps some memory free, so the gauge may never get there. */
	u64 steps = meminfo_kib(gauge) * SZ_1K / RAM_STEP;

	while (steps-- && meminfo_kib(gauge) > NEARLY_FULL_KIB)
		ram_take(advice);
}

static const char *param_path(const char *name)
{
	static char path[PATH_MAX];

	snprintf(path, sizeof(path), "/sys/module/agx/parameters/%s", name);
	return path;
}

u64 param_get(const char *name)
{
	const char *text = file_read(param_path(name));

	return *text == 'Y' ? 1 : strtoull(text, NULL, 0);
}

int param_try(const char *name, u64 value)
{
	int fd = must_open(param_path(name), O_WRONLY);
	int error = dprintf(fd, "%llu", value) < 0 ? errno : 0;

	close(fd);
	return error;
}

void param_set(const char *name, u64 value)
{
	CHECK_EQ(param_try(name, value), 0);
}

static bool driver_is_quiet(void)
{
	u64 runs = driver_stat("service_runs"), pages = driver_stat("kernel_pages");
	u64 queues = driver_stat("queues");

	for (int i = 0; i < QUIET_SAMPLES; i++) {
		sleep_ms(QUIET_MS);
		if (driver_stat("service_runs") != runs || driver_stat("kernel_pages") != pages ||
		    driver_stat("queues") != queues)
			return false;
	}
	return true;
}

void driver_settle(void)
{
	/* This waits for an RCU grace period, as the freeing of a queue does. */
	syscall(SYS_membarrier, MEMBARRIER_CMD_GLOBAL, 0, 0);
	WAIT_UNTIL(driver_is_quiet());
}

int log_open(void)
{
	int log = must_open("/dev/kmsg", O_RDONLY | O_NONBLOCK);

	MUST(lseek(log, 0, SEEK_END));
	return log;
}

const char *log_read(int log, int max_level)
{
	static char text[TEXT_SIZE];
	char record[LOG_RECORD_SIZE];
	size_t size = 0;
	ssize_t got;

	/* A record is "PRIORITY,...;MESSAGE\n", and may go on with lines of properties. */
	while ((got = read(log, record, sizeof(record) - 1)) > 0) {
		const char *message;
		size_t length;

		record[got] = '\0';
		message = strchr(record, ';') + 1;
		length = strcspn(message, "\n") + 1;
		if (LOG_PRI(atoi(record)) > max_level)
			continue;
		CHECK_LT(size + length, sizeof(text));
		memcpy(text + size, message, length);
		size += length;
	}
	CHECK_EQ(errno, EAGAIN);
	text[size] = '\0';
	return text;
}

unsigned int count_matches(const char *text, const char *needle)
{
	unsigned int count = 0;

	for (; (text = strstr(text, needle)); text += strlen(needle))
		count++;
	return count;
}

pid_t child_fork(void)
{
	pid_t child;

	fflush(stdout);
	child = MUST(fork());
	if (!child)
		MUST(prctl(PR_SET_PDEATHSIG, SIGKILL));
	return child;
}

void child_exit(void)
{
	fflush(stdout);
	_exit(EXIT_SUCCESS);
}

void child_join(pid_t child)
{
	int status;

	MUST(waitpid(child, &status, 0));
	if (status)
		FAIL("child process %d ended with wait status %#x", child, status);
}

void child_kill(pid_t child)
{
	int status;

	MUST(kill(child, SIGKILL));
	MUST(waitpid(child, &status, 0));
	CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

int udmabuf_create(size_t size, void **cpu)
{
	int memory = MUST(memfd_create("imported", MFD_ALLOW_SEALING));
	struct udmabuf_create args = { .memfd = memory, .size = size };

	MUST(ftruncate(memory, size));
	MUST(fcntl(memory, F_ADD_SEALS, F_SEAL_SHRINK));
	*cpu = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
	CHECK(*cpu != MAP_FAILED);
	return MUST(ioctl(must_open("/dev/udmabuf", O_RDWR), UDMABUF_CREATE, &args));
}

void *shared_alloc(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	CHECK(memory != MAP_FAILED);
	return memory;
}
