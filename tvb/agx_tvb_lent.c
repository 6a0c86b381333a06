// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: TVBs that are lent
 *
 * Some firmware ties a TVB to a firmware queue, and knows no way to take blocks
 * out of it. Such a TVB belongs to the device, and serves one VM after another.
 * It grows like any other, from a reserve and within the ceiling and the budget,
 * but no client is charged for it, and reclaim takes only its reserve.
 */

#include <linux/slab.h>

#include "fw/agx_fw.h"
#include "tvb/agx_tvb_blocks.h"

/* Makes one, for good, with its initial blocks and a reserve. May reclaim. */
int agx_tvb_create_lent(struct agx_tvb_manager *manager, struct agx_fw_tvb *fw_tvb)
{
	struct agx_tvb *tvb = kzalloc_obj(*tvb);
	int err;

	if (!tvb)
		return -ENOMEM;

	agx_tvb_init(tvb, manager, fw_tvb, NULL);
	err = agx_tvb_build(tvb, manager->fw->tvb.initial_blocks);
	if (err) {
		agx_tvb_fini(tvb);
		kfree(tvb);
	}

	return err;
}

/* Passes one that has no render to @user, or to nobody, without what the last user left in it. */
void agx_tvb_lend(struct agx_tvb *tvb, const struct agx_tvb_user *user)
{
	guard(mutex)(&tvb->lock);

	if (tvb->user.vm)
		tvb->soiled = true;
	tvb->user = user ? *user : (struct agx_tvb_user){};

	if (user && tvb->soiled) {
		agx_tvb_zero_locked(tvb);
		tvb->soiled = false;
	}
}
