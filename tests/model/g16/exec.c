// SPDX-License-Identifier: GPL-2.0-only
/* Hands each work to the code for its kind, and holds the checks that both kinds need. */
#include <stdlib.h>

#include "compute.h"
#include "render.h"
#include "uat.h"

#define OBJECT_ALIGN		64

/* How far a count of submitted work can be ahead of the works fetched: every lane full. */
#define MAX_UNFETCHED		(128 * 127)
#define MAX_STAGING_NS		(2 * NS_PER_S)

bool g16_take_object(struct model *m, struct g16_work *work, struct span span)
{
	if (!guard_object(m, &work->guards, span))
		return false;
	if (span.va % OBJECT_ALIGN || span.va % GPU_PAGE_SIZE + span.size > GPU_PAGE_SIZE)
		violation(m, "placement", "%s at %#lx is not 64-byte aligned, or crosses a page",
			  span.name, span.va);
	return true;
}

/* The host counts a work before it publishes it, so the count may be ahead for a while. */
void g16_check_tally(struct g16_executor *x, struct g16_tally *tally, struct span word,
		     u32 received, const char *rule)
{
	struct model *m = x->m;
	u32 count = mem_load(m, word);
	bool overdue = tally->ahead_since && m->now - tally->ahead_since > MAX_STAGING_NS;

	if (count == received || m->dead) {
		tally->ahead_since = 0;
	} else if (count - received > MAX_UNFETCHED || (overdue && g16_has_fetched_all(x->g))) {
		violation(m, rule, "%s at %#lx is %u, but the firmware has received %u", word.name,
			  word.va, count, received);
		tally->ahead_since = 0;
	} else if (!tally->ahead_since) {
		tally->ahead_since = m->now;
	}
}

void g16_use_storage(struct model *m, const struct g16_work *work,
		     const struct g16_storage *storage, size_t count)
{
	for (size_t i = 0; i < count; i++)
		mem_fill(m, FW_SPAN(work->va + storage[i].offset, storage[i].size, FW_CACHED,
				    "descriptor"), RUBBISH);
}

void g16_check_alias(struct model *m, struct g16_work *work, struct span object, u64 alias)
{
	const unsigned int contexts[] = { 0, work->context };
	struct mapping original, view;

	if (!mem_check(m, object) || !mem_translate(m, object.space, object.va, &original))
		return;

	for (size_t i = 0; i < ARRAY_SIZE(contexts); i++) {
		unsigned int context = contexts[i];

		if (!mem_translate(m, context, alias, &view))
			violation(m, "alias", "%s: alias %#lx is unmapped in context %u",
				  object.name, alias, context);
		else if (view.pa != original.pa)
			violation(m, "alias",
				  "%s: alias %#lx in context %u is PA %#lx, expected %#lx",
				  object.name, alias, context, view.pa, original.pa);
		else if (view.class != GPU_RO)
			violation(m, "alias-class",
				  "%s: alias %#lx in context %u has leaf %#lx, expected GPU read-only",
				  object.name, alias, context, view.leaf);
		else
			guard_mapping(m, &work->guards,
				      GPU_SPAN(context, alias, 1, GPU_RO, "descriptor alias"));
		if (view.missed)
			uat_check_announced(m, context, alias, "descriptor alias");
	}
}

struct gpu_access g16_access(struct g16_executor *x, struct g16_work *work, u64 usc_base)
{
	return (struct gpu_access){ &x->workload, work->context, usc_base, &work->fault };
}

enum g16_step g16_run_stream(struct g16_executor *x, struct g16_work *work, u64 start,
			     u64 usc_base, struct stream_result *result)
{
	const struct gpu_access access = g16_access(x, work, usc_base);

	*result = workload_run(&access, work->engine == G16_COMPUTE ? STREAM_CDM : STREAM_VDM,
			       start, work->engine == G16_VERTEX && work->follows_compute);
	if (result->outcome == STREAM_FAULT)
		return G16_FAULT;
	return result->outcome == STREAM_ENDLESS ? G16_ENDLESS : G16_BUSY;
}

struct g16_executor *g16_exec_create(struct model *m, struct g16 *g)
{
	struct g16_executor *x = model_alloc(sizeof(*x));

	x->m = m;
	x->g = g;
	x->claims = claims_create(m);
	workload_init(m, &x->workload);
	x->pools = g16_pools_create(x);
	x->tvbs = g16_tvbs_create(x);
	x->computes = g16_computes_create(x);
	x->renders = g16_renders_create(x);
	return x;
}

void g16_exec_destroy(struct g16_executor *x)
{
	free(x->renders);
	free(x->computes);
	g16_tvbs_destroy(x->tvbs);
	g16_pools_destroy(x->pools);
	claim_drop(x->claims, &x->kept);
	claims_destroy(x->claims);
	free(x);
}

void g16_exec_keep(struct g16_executor *x, struct span span)
{
	x->kept.users = 1;
	claim_add(x->claims, &x->kept, span);
}

/* A work that could not be decoded has no private data, and ends without running. */
void g16_exec_fetch(struct g16_executor *x, struct g16_work *work)
{
	if (work->engine == G16_COMPUTE)
		g16_compute_fetch(x, work);
	else if (work->engine == G16_VERTEX && work->partner)
		g16_render_fetch(x, work, work->partner);
}

void g16_exec_start(struct g16_executor *x, struct g16_work *work)
{
	if (work->engine == G16_COMPUTE)
		g16_compute_start(x, work);
	else if (work->priv)
		g16_render_start(work->priv, work);
}

enum g16_step g16_exec_step(struct g16_executor *x, struct g16_work *work)
{
	if (work->engine == G16_COMPUTE)
		return g16_compute_step(x, work);
	return work->priv ? g16_render_step(work->priv, work) : G16_DONE;
}

void g16_exec_complete(struct g16_executor *x, struct g16_work *work)
{
	if (work->engine == G16_COMPUTE)
		g16_compute_complete(x, work);
	else if (work->priv)
		g16_render_complete(work->priv, work);
}

bool g16_exec_tiler_dirty(struct g16_executor *x, struct g16_work *work)
{
	return work->engine != G16_COMPUTE && work->priv && g16_render_is_tiling(work->priv);
}

void g16_exec_check_tiler_clean(struct g16_executor *x, struct g16_work *work)
{
	g16_render_check_tiler_clean(work->priv);
}

void g16_exec_abort(struct g16_executor *x, struct g16_work *work)
{
	if (work->engine != G16_COMPUTE && work->priv)
		g16_render_abort(work->priv);
}

void g16_exec_release(struct g16_executor *x, struct g16_work *work)
{
	if (!work->priv)
		return;
	if (work->engine == G16_COMPUTE)
		g16_compute_release(x, work);
	else
		g16_render_release(work->priv, work);
	work->priv = NULL;
}

void g16_exec_control(struct g16_executor *x, const u8 record[G16_CONTROL_SIZE], u64 events_read)
{
	g16_tvb_reply(x->tvbs, record, events_read);
}

void g16_exec_audit(struct g16_executor *x)
{
	g16_pools_audit(x->pools);
	g16_tvbs_audit(x->tvbs);
}
