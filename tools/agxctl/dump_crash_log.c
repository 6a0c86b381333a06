// SPDX-License-Identifier: GPL-2.0-only
/*
 * RTKit's crash log, as the kernel's rtkit-crashlog.c reads it: a header, and entries up
 * to a second header. A firmware that has crashed may have written anything.
 */
#include <endian.h>
#include <inttypes.h>
#include <string.h>

#include "dump.h"

#define FOURCC(a, b, c, d)	((a) << 24 | (b) << 16 | (c) << 8 | (d))
#define TAG_HEADER		FOURCC('C', 'L', 'H', 'E')
#define TAG_MESSAGE		FOURCC('C', 's', 't', 'r')
#define TAG_VERSION		FOURCC('C', 'v', 'e', 'r')
#define TAG_REGISTERS		FOURCC('C', 'r', 'g', '8')

#define HEADER_SIZE		0x20
#define ENTRY_SIZE_OFFSET	0x0c
#define ENTRY_HEADER_SIZE	0x10

/* Offsets within an entry. */
#define MESSAGE_TEXT		0x14
#define VERSION_TEXT		0x20
#define REGISTER_LR		0x108
#define REGISTER_PC		0x118
#define REGISTER_FAR		0x340
#define REGISTER_ESR		0x350

static uint64_t read_le(const char *bytes, size_t size)
{
	uint64_t value = 0;

	memcpy(&value, bytes, size);
	return le64toh(value);
}

static void add_text(struct list *lines, const char *label, const char *text, size_t size)
{
	struct list pieces = split(copy_bytes(text, size), "\r\n");

	list_for_each(piece, pieces)
		list_add(lines, text_of("%s: %s", label, printable(piece)));
}

static void add_registers(struct list *lines, const char *entry)
{
	const size_t word = sizeof(uint64_t);

	list_add(lines, text_of("Exception: pc 0x%" PRIx64 ", lr 0x%" PRIx64 ", esr 0x%" PRIx64
				", far 0x%" PRIx64, read_le(entry + REGISTER_PC, word),
				read_le(entry + REGISTER_LR, word),
				read_le(entry + REGISTER_ESR, word),
				read_le(entry + REGISTER_FAR, word)));
}

static void decode_entry(struct list *lines, uint32_t tag, const char *entry, size_t size)
{
	if (tag == TAG_MESSAGE && size > MESSAGE_TEXT)
		add_text(lines, "Message", entry + MESSAGE_TEXT, size - MESSAGE_TEXT);
	else if (tag == TAG_VERSION && size > VERSION_TEXT)
		add_text(lines, "Version", entry + VERSION_TEXT, size - VERSION_TEXT);
	else if (tag == TAG_REGISTERS && size >= REGISTER_ESR + sizeof(uint64_t))
		add_registers(lines, entry);
}

struct list dump_decode_crash_log(const struct dump *dump)
{
	const struct dump_field *log = dump_field(dump->first[AGX_DUMP_CRASH_LOG], "bytes");
	size_t offset = HEADER_SIZE;
	struct list lines = {};

	if (!log)
		return lines;

	if (log->size < HEADER_SIZE || read_le(log->value, sizeof(uint32_t)) != TAG_HEADER) {
		list_add(&lines, "The log is not in RTKit's format.");
		return lines;
	}

	while (log->size - offset >= ENTRY_HEADER_SIZE) {
		const char *entry = (const char *)log->value + offset;
		uint32_t tag = read_le(entry, sizeof(tag));
		uint32_t size = read_le(entry + ENTRY_SIZE_OFFSET, sizeof(size));

		if (tag == TAG_HEADER)
			return lines;
		if (size < ENTRY_HEADER_SIZE || size > log->size - offset)
			break;

		decode_entry(&lines, tag, entry, size);
		offset += size;
	}

	list_add(&lines, text_of("The log breaks off at byte %zu.", offset));
	return lines;
}
