// SPDX-License-Identifier: GPL-2.0-only
/* The power domain, and the registers of the two coprocessors (asc) and of the GPU (sgx). */
#include "g17.h"

#define VERSION		0x0a001100
#define COUNTS		(0x00110100 | G17_CORES)

void g17_registers_reset(struct g17 *g)
{
	soc_reset_bridge(g->bridge);
	g->domain = g->opt.domain_on ? PS_ON : PS_OFF;
	/* A shutdown leaves the run bits set. */
	if (g->opt.asc == ASC_RUNNING)
		g->instances[g->opt.boot_instance].cpu_control = CPU_CONTROL_RUN;
	for (int i = 0; g->opt.asc == ASC_USED && i < INSTANCES; i++)
		g->instances[i].cpu_control = CPU_CONTROL_RUN;
}

static void write_cpu_control(struct g17_instance *instance, u32 value)
{
	struct g17 *g = instance->g;
	bool was_running = instance->cpu_control & CPU_CONTROL_RUN;

	instance->cpu_control = value;
	if (!(value & CPU_CONTROL_RUN)) {
		if (was_running)
			violation(g->m, "run-cleared",
				  "RUN was cleared for instance %u, which is not known to stop it",
				  instance->index);
	} else if (g->opt.asc != ASC_COLD || g->m->dead ||
		   (!was_running && instance->state != BOOT_COLD)) {
		violation(g->m, "restart",
			  "RUN was set for instance %u, but the firmware starts only once",
			  instance->index);
	} else if (!was_running) {
		soc_check_bridge(g->m, g->bridge);
		g17_boot_run(instance);
	}
}

static bool read_identity(struct g17 *g, u64 offset, u64 *value)
{
	static const u32 offsets[IDENTITIES] = { ID_VERSION, ID_COUNTS_1, CORE_MASK };
	u32 values[IDENTITIES] = { VERSION, COUNTS, g->board->core_mask };
	unsigned int i = 0;

	while (i < IDENTITIES && offsets[i] != offset)
		i++;
	if (i == IDENTITIES)
		return false;
	if (g->opt.id != ID_GOOD)
		values[g->opt.id_register] = g->opt.id == ID_ONES ? UINT32_MAX : 0;
	*value = values[i];
	if (g->instances[PRIMARY].state != BOOT_COLD)
		violation(g->m, "unpowered",
			  "read of sgx+%#lx after RUN, when the firmware may have switched it off",
			  offset);
	return true;
}

static bool read_word(struct g17 *g, u64 pa, u64 *value)
{
	for (int i = 0; i < INSTANCES; i++) {
		u32 control = g->instances[i].cpu_control;

		if (pa == G17_ASC(i) + CPU_CONTROL)
			*value = control;
		else if (pa == G17_ASC(i) + CPU_STATUS)
			*value = control & CPU_CONTROL_RUN ? CPU_STATUS_RUNNING :
							     CPU_STATUS_STOPPED;
		else if (pa == G17_SGX + BRIDGE_0 + 4 * i)
			*value = g->bridge[i];
		else
			continue;
		return true;
	}
	return read_identity(g, pa - G17_SGX, value);
}

static bool write_word(struct g17 *g, u64 pa, u32 value)
{
	for (int i = 0; i < INSTANCES; i++) {
		if (pa == G17_ASC(i) + CPU_CONTROL)
			write_cpu_control(&g->instances[i], value);
		else if (pa == G17_SGX + BRIDGE_0 + 4 * i)
			g->bridge[i] = value;
		else
			continue;
		return true;
	}
	return false;
}

static bool has_power(struct g17 *g, u64 pa)
{
	if ((g->domain & PS_TARGET) == PS_ON)
		return true;
	violation(g->m, "unpowered", "access to sgx+%#llx with the domain off", pa - G17_SGX);
	return false;
}

static struct rtkit *mailbox_at(struct g17 *g, u64 pa)
{
	for (int i = 0; i < INSTANCES; i++)
		if (pa - G17_MAILBOX(i) < RTKIT_MAILBOX_SIZE)
			return &g->instances[i].rtkit;
	return NULL;
}

u64 g17_read(void *state, u64 pa, unsigned int size)
{
	struct g17 *g = state;
	struct rtkit *mailbox = mailbox_at(g, pa);
	u64 value = 0;

	if (pa == G17_PMGR + G17_PS_GFX)
		return g->domain | (g->domain & PS_TARGET) << PS_ACTUAL_SHIFT;
	if (pa - G17_SGX >= G17_SGX_SIZE || !has_power(g, pa))
		return 0;
	if (mailbox)
		return rtkit_read(mailbox, pa % RTKIT_MAILBOX_SIZE, size);
	if (size != 4 || !read_word(g, pa, &value))
		violation(g->m, "register", "%u-byte read of sgx+%#llx, which is not the host's",
			  size, pa - G17_SGX);
	return value;
}

void g17_write(void *state, u64 pa, unsigned int size, u64 value)
{
	struct g17 *g = state;
	struct rtkit *mailbox = mailbox_at(g, pa);

	if (pa == G17_PMGR + G17_PS_GFX)
		g->domain = soc_write_domain(g->m, value);
	if (pa - G17_SGX >= G17_SGX_SIZE)
		return;

	g->count.register_writes++;
	if (!has_power(g, pa))
		return;
	if (mailbox)
		rtkit_write(mailbox, pa % RTKIT_MAILBOX_SIZE, size, value);
	else if (size != 4 || !write_word(g, pa, value))
		violation(g->m, "register",
			  "%u-byte write of %#lx to sgx+%#llx, which is not the host's", size,
			  value, pa - G17_SGX);
}
