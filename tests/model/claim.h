/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which object owns each physical page of the kernel's GPU memory, so that two
 * live objects cannot overlap, in one address space or across two.
 *
 * The host frees an idle pool or TVB without a word. So a page of an idle claim
 * may pass to another, and only a later use of the loser is an error.
 */
#ifndef MODEL_CLAIM_H
#define MODEL_CLAIM_H

#include "mem.h"

/* The table of owners. */
struct claims;

/**
 * struct claim - the pages of one object; a zeroed one is empty
 * @users: how many unretired works use it; kept by the owner
 * @pages: its pages
 * @count: how many
 * @capacity: room in @pages
 * @next_sample: the page that claim_verify() looks at next
 */
struct claim {
	unsigned int users;
	struct claimed_page *pages;
	size_t count;
	size_t capacity;
	size_t next_sample;
};

struct claims *claims_create(struct model *m);
void claims_destroy(struct claims *all);

/* Adds the pages of @span, which must be mapped. span.name must outlive the claim. */
bool claim_add(struct claims *all, struct claim *claim, struct span span);

/* Checks that the next @pages pages are still the claim's, and mapped in @context as before. */
void claim_verify(struct claims *all, struct claim *claim, unsigned int context, size_t pages);

/* Empties the claim. */
void claim_drop(struct claims *all, struct claim *claim);

#endif /* MODEL_CLAIM_H */
