/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_SNAPSHOT_H
#define AGX_SNAPSHOT_H

#include "fw/agx_dump_format.h"

struct agx_command;
struct seq_file;

/**
 * struct agx_snapshot - where the layers describe their state to
 * @identify: adds the fields that say whose command this is. Takes no lock.
 * @types: mask of the &enum agx_dump_type to keep
 * @seq: takes each section as a line of text; if NULL, they go to @buffer
 * @buffer: a dump
 * @limit: how much of @buffer may be filled
 * @length: how much has been
 * @section: offset of the open section
 * @discarding: the open section is unwanted, or does not fit
 * @omitted: how many sections did not fit
 */
struct agx_snapshot {
	void (*identify)(struct agx_snapshot *snapshot, const struct agx_command *command);
	unsigned long types;
	struct seq_file *seq;
	void *buffer;
	size_t limit;
	size_t length;
	size_t section;
	bool discarding;
	unsigned int omitted;
};

void agx_snapshot_to_text(struct agx_snapshot *snapshot, struct seq_file *seq, unsigned long types);
void agx_snapshot_to_dump(struct agx_snapshot *snapshot, void *buffer, size_t limit);
void agx_snapshot_seal(struct agx_snapshot *snapshot);

void agx_snapshot_begin(struct agx_snapshot *snapshot, enum agx_dump_type type);
void agx_snapshot_number(struct agx_snapshot *snapshot, const char *name, s64 value);
void agx_snapshot_hex(struct agx_snapshot *snapshot, const char *name, u64 value);
void agx_snapshot_flag(struct agx_snapshot *snapshot, const char *name, bool value);
__printf(3, 4)
void agx_snapshot_text(struct agx_snapshot *snapshot, const char *name, const char *format, ...);
void agx_snapshot_bytes(struct agx_snapshot *snapshot, const char *name, const void *bytes,
			size_t size);
void agx_snapshot_end(struct agx_snapshot *snapshot);

/* Whether bulky details of little weight may still be added. */
static inline bool agx_snapshot_is_roomy(const struct agx_snapshot *snapshot)
{
	return snapshot->length < snapshot->limit / 4;
}

#endif /* AGX_SNAPSHOT_H */
