// SPDX-License-Identifier: GPL-2.0-only
/* Reads a device coredump. It comes with a stranger's bug report, so nothing in it is trusted. */
#include <endian.h>
#include <errno.h>
#include <string.h>

#include "dump_file.h"
#include "text.h"

/* Far more than any driver writes. */
#define MAX_SIZE	(16u << 20)
#define GZIP_MAGIC	"\x1f\x8b"
#define CRC32_POLY	0xedb88320

/* What is left to be read of a dump or a section. */
struct cursor {
	const unsigned char *at;
	size_t left;
};

static uint32_t crc32(const unsigned char *bytes, size_t size)
{
	uint32_t crc = UINT32_MAX;

	for (size_t i = 0; i < size; i++) {
		crc ^= bytes[i];
		for (int bit = 0; bit < 8; bit++)
			crc = crc >> 1 ^ (crc & 1 ? CRC32_POLY : 0);
	}

	return ~crc;
}

static const void *take(struct cursor *cursor, size_t size)
{
	if (size > cursor->left)
		return NULL;

	cursor->at += size;
	cursor->left -= size;
	return cursor->at - size;
}

/* Nothing in a dump is aligned. */
static bool take_copy(struct cursor *cursor, void *copy, size_t size)
{
	const void *bytes = take(cursor, size);

	return bytes && memcpy(copy, bytes, size);
}

static bool is_string(const char *bytes, size_t size)
{
	return bytes && strnlen(bytes, size) + 1 == size;
}

static bool is_name(const char *bytes, size_t size)
{
	return is_string(bytes, size) && size > 1 &&
	       strspn(bytes, "abcdefghijklmnopqrstuvwxyz0123456789_") + 1 == size;
}

static bool parse_field(struct dump_field *field, struct cursor *cursor)
{
	struct agx_dump_field header;

	if (!take_copy(cursor, &header, sizeof(header)))
		return false;

	field->kind = le16toh(header.kind);
	field->size = le32toh(header.value_size);
	field->name = take(cursor, le16toh(header.name_size));
	field->value = take(cursor, field->size);
	if (!is_name(field->name, le16toh(header.name_size)) || !field->value)
		return false;

	switch (field->kind) {
	case AGX_DUMP_NUMBER:
	case AGX_DUMP_HEX:
	case AGX_DUMP_FLAG:
		if (field->size != sizeof(field->number))
			return false;
		memcpy(&field->number, field->value, field->size);
		field->number = le64toh(field->number);
		return true;
	case AGX_DUMP_TEXT:
		if (!is_string(field->value, field->size))
			return false;
		field->printable = printable(field->value);
		return true;
	default:
		return field->kind;
	}
}

static bool parse_fields(struct dump *dump, struct dump_field **link, struct cursor cursor)
{
	while (cursor.left) {
		struct dump_field *field = allocate(sizeof(*field));

		if (!parse_field(field, &cursor))
			return false;

		if (field->kind > AGX_DUMP_BYTES) {
			dump->unknown++;
		} else {
			*link = field;
			link = &field->next;
		}
	}

	return true;
}

/* @last has the latest section of each type. */
static bool parse_section(struct dump *dump, struct dump_section **last, struct cursor *cursor)
{
	struct agx_dump_section header;
	struct dump_section *section;
	struct cursor fields;
	uint32_t type;

	if (!take_copy(cursor, &header, sizeof(header)))
		return false;

	type = le32toh(header.type);
	fields.left = le32toh(header.size);
	fields.at = take(cursor, fields.left);
	if (!fields.at || !type)
		return false;

	if (type >= AGX_DUMP_TYPES) {
		dump->unknown++;
		return true;
	}

	section = allocate(sizeof(*section));
	section->position = dump->sections++;
	if (last[type])
		last[type]->next = section;
	else
		dump->first[type] = section;
	last[type] = section;

	return parse_fields(dump, &section->fields, fields);
}

static enum status parse(struct dump *dump, const void *bytes, size_t size, const char *name)
{
	struct dump_section *last[AGX_DUMP_TYPES] = {};
	struct cursor cursor = { bytes, size };

	take(&cursor, sizeof(struct agx_dump_header));
	while (cursor.left) {
		size_t offset = size - cursor.left;

		if (!parse_section(dump, last, &cursor))
			return fail(STATUS_BAD_INPUT,
				    "%s is damaged: the section at byte %zu is malformed", name,
				    offset);
	}

	if (!dump->first[AGX_DUMP_INCIDENT])
		return fail(STATUS_BAD_INPUT, "%s is damaged: it describes no incident", name);

	return STATUS_OK;
}

static enum status fail_to_read(const char *name)
{
	return fail(STATUS_UNAVAILABLE, "cannot read %s: %s", name, strerror(errno));
}

static enum status read_header(struct agx_dump_header *header, FILE *file, const char *name)
{
	size_t got = fread(header, 1, sizeof(*header), file);
	size_t magic_size = got < sizeof(header->magic) ? got : sizeof(header->magic);

	if (ferror(file))
		return fail_to_read(name);
	if (!got)
		return fail(STATUS_BAD_INPUT, "%s is empty", name);
	if (!strncmp(header->magic, GZIP_MAGIC, strlen(GZIP_MAGIC)))
		return fail(STATUS_BAD_INPUT, "%s is compressed; unpack it first", name);
	if (memcmp(header->magic, AGX_DUMP_MAGIC, magic_size))
		return fail(STATUS_BAD_INPUT, "%s is not a coredump of the agx driver", name);
	if (got < sizeof(*header))
		return fail(STATUS_BAD_INPUT, "%s is cut short, inside its header", name);
	if (le32toh(header->size) < sizeof(*header) || le32toh(header->size) > MAX_SIZE)
		return fail(STATUS_BAD_INPUT, "%s is damaged: its header gives a size of %u bytes",
			    name, le32toh(header->size));

	return STATUS_OK;
}

enum status dump_read(struct dump *dump, FILE *file, const char *name)
{
	const size_t checked = offsetof(struct agx_dump_header, size);
	struct agx_dump_header header = {};
	enum status status = read_header(&header, file, name);
	size_t size = le32toh(header.size), got = sizeof(header);
	unsigned char *bytes;

	*dump = (struct dump){ .version = le32toh(header.version) };
	if (status)
		return status;

	bytes = memcpy(allocate(size), &header, got);
	got += fread(bytes + got, 1, size - got, file);
	if (ferror(file))
		return fail_to_read(name);
	if (got < size)
		return fail(STATUS_BAD_INPUT, "%s is cut short: it has %zu of its %zu bytes", name,
			    got, size);
	if (fgetc(file) != EOF)
		return fail(STATUS_BAD_INPUT, "%s is damaged: it goes on after its %zu bytes", name,
			    size);
	if (crc32(bytes + checked, size - checked) != le32toh(header.checksum))
		return fail(STATUS_BAD_INPUT, "%s is damaged: its checksum is wrong", name);
	if (!dump->version || dump->version > AGX_DUMP_VERSION)
		return fail(STATUS_BAD_INPUT,
			    "%s has format %u, but this agxctl reads only 1 to %u; try a newer one",
			    name, dump->version, AGX_DUMP_VERSION);

	return parse(dump, bytes, size, name);
}

const struct dump_field *dump_field(const struct dump_section *section, const char *name)
{
	const struct dump_field *field = section ? section->fields : NULL;

	while (field && !equal(field->name, name))
		field = field->next;

	return field;
}

uint64_t dump_number(const struct dump_section *section, const char *name)
{
	const struct dump_field *field = dump_field(section, name);

	return field ? field->number : 0;
}

const char *dump_text(const struct dump_section *section, const char *name)
{
	const struct dump_field *field = dump_field(section, name);

	return field && field->printable ? field->printable : "?";
}

bool dump_is(const struct dump_section *section, const char *name, const char *text)
{
	return equal(dump_text(section, name), text);
}
