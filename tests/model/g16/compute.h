/* SPDX-License-Identifier: GPL-2.0-only */
/* Compute works. Each function is the compute half of the g16_exec_*() of that name. */
#ifndef MODEL_G16_COMPUTE_H
#define MODEL_G16_COMPUTE_H

#include "exec.h"

struct g16_computes *g16_computes_create(struct g16_executor *x);

void g16_compute_fetch(struct g16_executor *x, struct g16_work *work);
void g16_compute_start(struct g16_executor *x, struct g16_work *work);
enum g16_step g16_compute_step(struct g16_executor *x, struct g16_work *work);
void g16_compute_complete(struct g16_executor *x, struct g16_work *work);
void g16_compute_release(struct g16_executor *x, struct g16_work *work);

#endif /* MODEL_G16_COMPUTE_H */
