/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_READER_H
#define AGX_READER_H

#include <linux/bits.h>
#include <linux/types.h>

#define AGX_MAY_READ		BIT(0)
#define AGX_MAY_WRITE		BIT(1)

/* Rights are the same throughout aligned pages of this many bytes. */
#define AGX_READER_PAGE_SIZE	16384
/* Memory is fetched in aligned pieces of this many bytes, which never span pages. */
#define AGX_CHUNK_SIZE		256

struct agx_vm;

/**
 * struct agx_reader - the CPU's view of what a client has bound in a VM
 * @vm: whose lock is held from opening to closing
 * @page: the address that was translated last
 * @entry: its page-table entry, or 0
 */
struct agx_reader {
	struct agx_vm *vm;
	u64 page;
	u64 entry;
};

/* Gives -EINTR if the task is killed. */
int agx_reader_open(struct agx_reader *reader, struct agx_vm *vm);
void agx_reader_close(struct agx_reader *reader);

/* What a job that is submitted now may do at @addr, which can be any number: AGX_MAY_*. */
unsigned int agx_reader_rights(struct agx_reader *reader, u64 addr);

/*
 * Copies the chunk that starts at @addr. Gives -EFAULT if the GPU may not read it, -ENXIO if
 * only the GPU can, and -EINTR if the task is killed. May sleep.
 */
int agx_reader_fetch(struct agx_reader *reader, u64 addr, void *chunk);

#endif /* AGX_READER_H */
