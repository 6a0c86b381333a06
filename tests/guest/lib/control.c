// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../../model/model.h"
#include "control.h"

#define TEXT_SIZE	(MODEL_CONTROL_SIZE - MODEL_CONTROL_TEXT)
#define COMMAND_SIZE	512

static int mem_fd = -1;
static u8 *window;

static void map_window(void)
{
	mem_fd = MUST(open("/dev/mem", O_RDWR | O_SYNC | O_CLOEXEC));
	window = mmap(NULL, MODEL_CONTROL_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, mem_fd,
		      MODEL_CONTROL_BASE);
	if (window == MAP_FAILED)
		FAIL("cannot map the model's control window: %s", strerror(errno));
}

static u32 window_read(size_t offset)
{
	return __atomic_load_n((u32 *)(window + offset), __ATOMIC_ACQUIRE);
}

static void window_write(size_t offset, u32 value)
{
	__atomic_store_n((u32 *)(window + offset), value, __ATOMIC_RELEASE);
}

static void write_text(const char *text)
{
	size_t size = strlen(text) + 1;

	CHECK_LE(size, TEXT_SIZE);
	for (size_t at = 0; at < size; at += sizeof(u32)) {
		u32 word = 0;

		memcpy(&word, text + at, size - at < sizeof(word) ? size - at : sizeof(word));
		window_write(MODEL_CONTROL_TEXT + at, word);
	}
}

static void read_text(char *text)
{
	text[TEXT_SIZE] = '\0';
	for (size_t at = 0; at < TEXT_SIZE; at += sizeof(u32)) {
		u32 word = window_read(MODEL_CONTROL_TEXT + at);

		memcpy(text + at, &word, sizeof(word));
		if (memchr(&word, '\0', sizeof(word)))
			break;
	}
}

int model_try(const char *command, char *reply)
{
	int status;

	if (!window)
		map_window();

	/* A record lock belongs to the process, so it also excludes forked children. */
	MUST(lockf(mem_fd, F_LOCK, 0));
	write_text(command);
	window_write(MODEL_CONTROL_EXECUTE, 1);
	status = window_read(MODEL_CONTROL_STATUS);
	read_text(reply);
	MUST(lockf(mem_fd, F_ULOCK, 0));
	return status;
}

static void model_must(const char *verb, const char *operand, char *reply)
{
	char command[2 * COMMAND_SIZE];
	int status;

	snprintf(command, sizeof(command), "%s %s", verb, operand);
	status = model_try(command, reply);
	if (status)
		FAIL("the model refused \"%s\": %s: %s", command, strerror(status), reply);
}

void model_set(const char *format, ...)
{
	char options[COMMAND_SIZE], reply[MODEL_REPLY_SIZE];
	va_list args;

	va_start(args, format);
	vsnprintf(options, sizeof(options), format, args);
	va_end(args);
	model_must("set", options, reply);
}

u64 model_get(const char *name)
{
	char reply[MODEL_REPLY_SIZE];

	model_must("get", name, reply);
	return strtoull(reply, NULL, 0);
}

void model_audit(void)
{
	char reply[MODEL_REPLY_SIZE];

	CHECK_EQ(model_try("audit", reply), 0);
}
