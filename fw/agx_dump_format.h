/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_DUMP_FORMAT_H
#define AGX_DUMP_FORMAT_H

/**
 * DOC: The format of a device coredump
 *
 * The driver writes it and agxctl reads it, so this header needs nothing of the
 * kernel's but its UAPI types. A dump is a header and a series of typed sections,
 * each a series of named, typed fields. All is little-endian, and nothing is padded.
 * docs/debugging.md lists the fields.
 *
 * A dump must open in every later release, and in earlier ones as far as they
 * understand it. So sections, fields and kinds of value may be added, or left out
 * where a chip has no such thing, but a number or a name never changes its meaning,
 * and a reader skips what it does not know. The version changes only if that cannot
 * be kept to, and the header never does.
 */

#include <linux/types.h>

#define AGX_DUMP_MAGIC		"AGXDUMP"
#define AGX_DUMP_VERSION	1

/**
 * struct agx_dump_header - the start of a dump
 * @magic: %AGX_DUMP_MAGIC, with its NUL
 * @checksum: the CRC-32, as in gzip, of all that follows this member
 * @size: of the whole dump
 * @version: of the format
 */
struct agx_dump_header {
	char magic[sizeof(AGX_DUMP_MAGIC)];
	__le32 checksum;
	__le32 size;
	__le32 version;
};

/**
 * enum agx_dump_type - what a section describes
 * @AGX_DUMP_INCIDENT: the cause, and the command that is put down for it
 * @AGX_DUMP_FAULT: the fault registers; absent if they were not read
 * @AGX_DUMP_OUTCOME: whether the device recovered, and how many sections did not fit
 * @AGX_DUMP_DEVICE: the chip and the kernel
 * @AGX_DUMP_FIRMWARE: its state, in fields of the chip's choosing
 * @AGX_DUMP_CRASH_LOG: what a crashed firmware left, in RTKit's format
 * @AGX_DUMP_RING: a ring between host and firmware
 * @AGX_DUMP_RECORD: one of the latest entries in a ring, such as an event
 * @AGX_DUMP_QUEUE: a UAPI queue
 * @AGX_DUMP_JOB: a job whose dependencies are met and whose fence has not signalled
 * @AGX_DUMP_WORK: one engine's part of a command that the firmware has not let go of
 * @AGX_DUMP_BARRIER: what such a work waits for
 * @AGX_DUMP_VM: an address space
 * @AGX_DUMP_MAPPING: a client's mapping in one
 * @AGX_DUMP_KERNEL_RANGE: addresses of one that the kernel keeps for itself
 * @AGX_DUMP_PARAMETERS: the module's, as text
 * @AGX_DUMP_TYPES: one more than the last
 */
enum agx_dump_type {
	AGX_DUMP_INCIDENT = 1,
	AGX_DUMP_FAULT = 2,
	AGX_DUMP_OUTCOME = 3,
	AGX_DUMP_DEVICE = 4,
	AGX_DUMP_FIRMWARE = 5,
	AGX_DUMP_CRASH_LOG = 6,
	AGX_DUMP_RING = 7,
	AGX_DUMP_RECORD = 8,
	AGX_DUMP_QUEUE = 9,
	AGX_DUMP_JOB = 10,
	AGX_DUMP_WORK = 11,
	AGX_DUMP_BARRIER = 12,
	AGX_DUMP_VM = 13,
	AGX_DUMP_MAPPING = 14,
	AGX_DUMP_KERNEL_RANGE = 15,
	AGX_DUMP_PARAMETERS = 16,
	AGX_DUMP_TYPES
};

/**
 * struct agx_dump_section - followed by its fields
 * @type: &enum agx_dump_type
 * @size: of the fields
 */
struct agx_dump_section {
	__le32 type;
	__le32 size;
};

/**
 * enum agx_dump_kind - what a field's value is
 * @AGX_DUMP_NUMBER: 64 bits, signed
 * @AGX_DUMP_HEX: 64 bits, of an address or a bit pattern
 * @AGX_DUMP_FLAG: 64 bits, 0 or 1
 * @AGX_DUMP_TEXT: a string, with its NUL
 * @AGX_DUMP_BYTES: any number of them
 */
enum agx_dump_kind {
	AGX_DUMP_NUMBER = 1,
	AGX_DUMP_HEX = 2,
	AGX_DUMP_FLAG = 3,
	AGX_DUMP_TEXT = 4,
	AGX_DUMP_BYTES = 5,
};

/**
 * struct agx_dump_field - followed by its name and its value
 * @kind: &enum agx_dump_kind
 * @name_size: with the name's NUL
 * @value_size: in bytes
 */
struct agx_dump_field {
	__le16 kind;
	__le16 name_size;
	__le32 value_size;
};

static inline const char *agx_dump_type_name(enum agx_dump_type type)
{
	static const char * const names[AGX_DUMP_TYPES] = {
		[AGX_DUMP_INCIDENT] = "incident",
		[AGX_DUMP_FAULT] = "fault",
		[AGX_DUMP_OUTCOME] = "outcome",
		[AGX_DUMP_DEVICE] = "device",
		[AGX_DUMP_FIRMWARE] = "firmware",
		[AGX_DUMP_CRASH_LOG] = "crash_log",
		[AGX_DUMP_RING] = "ring",
		[AGX_DUMP_RECORD] = "record",
		[AGX_DUMP_QUEUE] = "queue",
		[AGX_DUMP_JOB] = "job",
		[AGX_DUMP_WORK] = "work",
		[AGX_DUMP_BARRIER] = "barrier",
		[AGX_DUMP_VM] = "vm",
		[AGX_DUMP_MAPPING] = "mapping",
		[AGX_DUMP_KERNEL_RANGE] = "kernel_range",
		[AGX_DUMP_PARAMETERS] = "parameters",
	};

	return names[type];
}

#endif /* AGX_DUMP_FORMAT_H */
