/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints a fragment to append to the device tree of QEMU's virt machine, from top to bottom. */
#ifndef MODEL_DEVTREE_H
#define MODEL_DEVTREE_H

#include "core.h"

/* Of the properties of a node in /soc or /reserved-memory. */
#define DEVTREE_INDENT	"\t\t\t"

/* The root and the RAM. The GPU's node must have the label "gpu". Reserved regions follow. */
void devtree_begin(FILE *out, const char *board, const char *soc);

/* @more is a further property, or NULL. */
void devtree_region(FILE *out, const char *label, const char *node, struct model_window region,
		    const char *more);

/* Opens /soc, with the power manager and its domain "ps_gfx". Devices follow. */
void devtree_begin_soc(FILE *out, const char *soc, struct model_window pmgr, u32 domain);
void devtree_mailbox(FILE *out, const char *label, const char *soc, u64 base,
		     unsigned int first_irq);

/* The property "apple,@name". */
void devtree_cells(FILE *out, const char *name, const u32 *cells, u32 count);

/* "apple,sgx-@prefix@name": @size bytes from Apple's own tree, which is little-endian. */
void devtree_copy(FILE *out, const char *prefix, const char *name, const u32 *words, size_t size);
void devtree_end(FILE *out);

#endif /* MODEL_DEVTREE_H */
