/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_VIEW_H
#define AGX_VIEW_H

#include "mmu/agx_overlay.h"

struct agx_mmu;
struct agx_space;

/**
 * struct agx_view - a context with a fixed root, which shows one client's space at a time
 * @own: what it maps for every client, in ranges where clients have nothing
 * @slot: the context
 * @overlay: @own in front of @shown; under &agx_mmu.context_lock
 * @shown: the client's space, or NULL; under &agx_mmu.context_lock
 */
struct agx_view {
	struct agx_space *own;
	unsigned int slot;
	struct agx_overlay overlay;
	struct agx_space *shown;
};

int agx_view_init(struct agx_view *view, struct agx_mmu *mmu, unsigned int slot);
/* After the last table of &agx_view.own has been prepared. As for agx_overlay_init(). */
int agx_view_complete(struct agx_view *view, u64 meeting, unsigned int depth);
/* Only for a view that was never installed. Accepts one that is zeroed. */
void agx_view_fini(struct agx_view *view);

/* None of these sleeps or allocates, and no unfinished job may name the context. */
void agx_view_install(struct agx_view *view);
void agx_view_show(struct agx_view *view, struct agx_space *space);

/* For agx_space_flush(). */
void agx_views_update(struct agx_space *space, u64 va, u64 size);

#endif /* AGX_VIEW_H */
