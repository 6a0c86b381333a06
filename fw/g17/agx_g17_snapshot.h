/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_SNAPSHOT_H
#define AGX_G17_SNAPSHOT_H

struct agx_fw;
struct agx_snapshot;

void agx_g17_snapshot_locked(struct agx_fw *fw, struct agx_snapshot *snapshot);

#endif /* AGX_G17_SNAPSHOT_H */
