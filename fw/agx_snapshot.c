// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Snapshots
 *
 * Each layer describes its state once, as sections of named fields. They become
 * either a device coredump or the lines of a debugfs file. Nothing here sleeps,
 * allocates or fails: a section that does not fit is left out whole, and counted.
 */

#include <linux/crc32.h>
#include <linux/seq_file.h>
#include <linux/string_choices.h>
#include <linux/string_helpers.h>
#include <linux/unaligned.h>

#include "fw/agx_snapshot.h"

#define AGX_SNAPSHOT_TEXT_SIZE	128
/* A line of text leaves out any longer series of bytes. */
#define AGX_SNAPSHOT_LINE_BYTES	128

void agx_snapshot_to_text(struct agx_snapshot *snapshot, struct seq_file *seq, unsigned long types)
{
	*snapshot = (struct agx_snapshot){ .types = types, .seq = seq };
}

void agx_snapshot_to_dump(struct agx_snapshot *snapshot, void *buffer, size_t limit)
{
	*snapshot = (struct agx_snapshot){
		.types = ULONG_MAX,
		.buffer = buffer,
		.limit = limit,
		.length = sizeof(struct agx_dump_header),
	};
}

/* Writes a dump's header, after its last section. */
void agx_snapshot_seal(struct agx_snapshot *snapshot)
{
	const size_t checked = offsetofend(struct agx_dump_header, checksum);
	struct agx_dump_header *header = snapshot->buffer;

	*header = (struct agx_dump_header){
		.magic = AGX_DUMP_MAGIC,
		.size = cpu_to_le32(snapshot->length),
		.version = cpu_to_le32(AGX_DUMP_VERSION),
	};
	header->checksum = cpu_to_le32(~crc32_le(U32_MAX, snapshot->buffer + checked,
						 snapshot->length - checked));
}

static void agx_snapshot_append(struct agx_snapshot *snapshot, const void *bytes, size_t size)
{
	if (snapshot->discarding)
		return;

	if (size > snapshot->limit - snapshot->length) {
		snapshot->length = snapshot->section;
		snapshot->discarding = true;
		snapshot->omitted++;
		return;
	}

	memcpy(snapshot->buffer + snapshot->length, bytes, size);
	snapshot->length += size;
}

void agx_snapshot_begin(struct agx_snapshot *snapshot, enum agx_dump_type type)
{
	const struct agx_dump_section section = { .type = cpu_to_le32(type) };

	snapshot->discarding = !(snapshot->types & BIT(type));
	snapshot->section = snapshot->length;

	if (!snapshot->seq)
		agx_snapshot_append(snapshot, &section, sizeof(section));
	else if (!snapshot->discarding)
		seq_puts(snapshot->seq, agx_dump_type_name(type));
}

void agx_snapshot_end(struct agx_snapshot *snapshot)
{
	size_t fields = snapshot->section + sizeof(struct agx_dump_section);

	if (snapshot->discarding)
		return;

	if (snapshot->seq)
		seq_putc(snapshot->seq, '\n');
	else
		put_unaligned_le32(snapshot->length - fields, snapshot->buffer + snapshot->section +
				   offsetof(struct agx_dump_section, size));
}

static void agx_snapshot_print(struct seq_file *seq, enum agx_dump_kind kind, const char *name,
			       const u8 *value, size_t size)
{
	if (kind == AGX_DUMP_BYTES && size > AGX_SNAPSHOT_LINE_BYTES)
		return;

	seq_printf(seq, " %s=", name);
	switch (kind) {
	case AGX_DUMP_NUMBER:
		seq_printf(seq, "%lld", get_unaligned_le64(value));
		break;
	case AGX_DUMP_HEX:
		seq_printf(seq, "0x%llx", get_unaligned_le64(value));
		break;
	case AGX_DUMP_FLAG:
		seq_puts(seq, str_yes_no(get_unaligned_le64(value)));
		break;
	case AGX_DUMP_TEXT:
		seq_putc(seq, '"');
		seq_escape_str(seq, value, ESCAPE_HEX | ESCAPE_NAP | ESCAPE_APPEND, "\"\\");
		seq_putc(seq, '"');
		break;
	case AGX_DUMP_BYTES:
		for (size_t i = 0; i < size; i++)
			seq_printf(seq, "%02x", value[i]);
		break;
	}
}

static void agx_snapshot_field(struct agx_snapshot *snapshot, enum agx_dump_kind kind,
			       const char *name, const void *value, size_t size)
{
	const size_t name_size = strlen(name) + 1;
	const struct agx_dump_field field = {
		.kind = cpu_to_le16(kind),
		.name_size = cpu_to_le16(name_size),
		.value_size = cpu_to_le32(size),
	};

	if (!snapshot->seq) {
		agx_snapshot_append(snapshot, &field, sizeof(field));
		agx_snapshot_append(snapshot, name, name_size);
		agx_snapshot_append(snapshot, value, size);
	} else if (!snapshot->discarding) {
		agx_snapshot_print(snapshot->seq, kind, name, value, size);
	}
}

static void agx_snapshot_word(struct agx_snapshot *snapshot, enum agx_dump_kind kind,
			      const char *name, u64 value)
{
	const __le64 word = cpu_to_le64(value);

	agx_snapshot_field(snapshot, kind, name, &word, sizeof(word));
}

void agx_snapshot_number(struct agx_snapshot *snapshot, const char *name, s64 value)
{
	agx_snapshot_word(snapshot, AGX_DUMP_NUMBER, name, value);
}

void agx_snapshot_hex(struct agx_snapshot *snapshot, const char *name, u64 value)
{
	agx_snapshot_word(snapshot, AGX_DUMP_HEX, name, value);
}

void agx_snapshot_flag(struct agx_snapshot *snapshot, const char *name, bool value)
{
	agx_snapshot_word(snapshot, AGX_DUMP_FLAG, name, value);
}

void agx_snapshot_text(struct agx_snapshot *snapshot, const char *name, const char *format, ...)
{
	char text[AGX_SNAPSHOT_TEXT_SIZE];
	va_list args;
	int length;

	va_start(args, format);
	length = vscnprintf(text, sizeof(text), format, args);
	va_end(args);

	agx_snapshot_field(snapshot, AGX_DUMP_TEXT, name, text, length + 1);
}

void agx_snapshot_bytes(struct agx_snapshot *snapshot, const char *name, const void *bytes,
			size_t size)
{
	agx_snapshot_field(snapshot, AGX_DUMP_BYTES, name, bytes, size);
}
