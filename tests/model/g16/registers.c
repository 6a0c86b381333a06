// SPDX-License-Identifier: GPL-2.0-only
/* The power domain, and the registers of the coprocessor (asc) and of the GPU (sgx). */
#include "g16.h"

#define POWER_OFF_DELAY_NS	(40 * NS_PER_MS)
#define WAKE_NS			(100 * NS_PER_US)

#define ENGINE_BUSY_0		0xc020
#define ENGINE_BUSY_1		0xc120
#define FAULT_SELECTOR		0xd800
#define FAULT_STATUS		0xd8c0
#define FAULT_ADDRESS		0xd8c8
#define ID_COUNTS_2		0xd04014
#define ID_CLUSTERS		0xd0401c
#define UNK_D06030		0xd06030

static u64 domain_on(void *owner)
{
	const struct g16_registers *regs = owner;

	return (regs->domain & PS_TARGET) == PS_ON;
}

static u64 run(void *owner)
{
	const struct g16_registers *regs = owner;

	return !!(regs->cpu_control & CPU_CONTROL_RUN);
}

void g16_registers_reset(struct g16 *g)
{
	static const struct counter counters[] = {
		{ "domain_on", .compute = domain_on },
		{ "run", .compute = run },
		{}
	};

	model_add_counters(g->m, counters, &g->regs);
	soc_reset_bridge(g->regs.bridge);
	g->regs.domain = g->opt.domain_on ? PS_ON : PS_OFF;
	if (g->opt.asc == ASC_RUNNING)
		g->regs.cpu_control = CPU_CONTROL_RUN;
}

static bool is_busy(const struct g16 *g)
{
	return g->jobs || g->halt.phase != PHASE_RUNNING;
}

/* Worked out when asked for, so that an idle model needs no timer. */
static u32 actual_state(const struct g16 *g)
{
	u32 target = g->regs.domain & PS_TARGET;

	if (target != PS_ON || g->boot.state != BOOT_READY || !g->boot.settings.idle_enable ||
	    is_busy(g))
		return target;
	return g->m->now - g->regs.idle_since < POWER_OFF_DELAY_NS ? PS_CLOCK_GATED : PS_OFF;
}

void g16_power_up(struct g16 *g)
{
	if (actual_state(g) != PS_OFF)
		return;
	g->count.power_offs++;
	g->regs.awake_at = g->m->now + WAKE_NS;
}

void g16_power_may_idle(struct g16 *g)
{
	g->regs.idle_since = g->m->now;
}

static void check_before_run(struct g16 *g)
{
	soc_check_bridge(g->m, g->regs.bridge);
	if (g->regs.unk_d06030 != 6)
		violation(g->m, "sgx-setup", "at RUN sgx+%#x is %#x, expected 6", UNK_D06030,
			  g->regs.unk_d06030);
}

static void write_cpu_control(struct g16 *g, u32 value)
{
	bool was_running = g->regs.cpu_control & CPU_CONTROL_RUN;

	g->regs.cpu_control = value;
	if (!(value & CPU_CONTROL_RUN)) {
		if (was_running)
			g16_boot_stop(g);
	} else if (g->opt.asc != ASC_COLD || g->m->dead ||
		   (!was_running && g->boot.state != BOOT_COLD)) {
		violation(g->m, "restart", "RUN was set, but the firmware starts only once");
	} else if (!was_running) {
		check_before_run(g);
		g16_boot_run(g);
	}
}

/* The 64-bit registers can be read in halves. */
static bool read_wide(struct g16 *g, u64 offset, unsigned int size, u64 *value)
{
	unsigned int bank = g->regs.fault_selector & 1;

	if (size < 4 || offset % size)
		return false;
	switch (offset & ~7) {
	case FAULT_SELECTOR:
		*value = g->regs.fault_selector;
		break;
	case FAULT_STATUS:
		*value = g->halt.fault_status[bank];
		break;
	case FAULT_ADDRESS:
		*value = g->halt.fault_address[bank];
		break;
	case ENGINE_BUSY_0:
	case ENGINE_BUSY_1:
		*value = g->jobs != 0;
		break;
	default:
		return false;
	}
	*value = bits(*value >> 8 * (offset % 8), 8 * size - 1, 0);
	return true;
}

static bool read_word(struct g16 *g, u64 offset, u64 *value)
{
	const u32 ids[] = {
		[ID_GOOD] = 0x0a020000 | g->board.revision << 8,
		[ID_ONES] = UINT32_MAX,
	};
	const struct { u64 offset; u32 value; } words[] = {
		{ G16_ASC - G16_SGX + CPU_CONTROL, g->regs.cpu_control },
		{ G16_ASC - G16_SGX + CPU_STATUS,
		  run(&g->regs) ? CPU_STATUS_RUNNING : CPU_STATUS_STOPPED },
		{ ID_VERSION, ids[g->opt.id] },
		{ ID_COUNTS_1, 0x0011010a },
		{ ID_COUNTS_2, 0 },
		{ ID_CLUSTERS, 0 },
		{ UNK_D06030, g->regs.unk_d06030 },
		{ CORE_MASK, g->board.core_mask },
		{ BRIDGE_0, g->regs.bridge[0] },
		{ BRIDGE_1, g->regs.bridge[1] },
	};

	for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
		*value = words[i].value;
		if (words[i].offset == offset)
			return true;
	}
	return g16_cursor_read(g, offset - G16_HOST_CURSORS, value);
}

static bool write_word(struct g16 *g, u64 offset, u32 value)
{
	if (offset == G16_ASC - G16_SGX + CPU_CONTROL)
		write_cpu_control(g, value);
	else if (offset == UNK_D06030)
		g->regs.unk_d06030 = value;
	else if (offset == BRIDGE_0 || offset == BRIDGE_1)
		g->regs.bridge[offset == BRIDGE_1] = value;
	else
		return g16_cursor_write(g, offset - G16_HOST_CURSORS, value);
	return true;
}

/* On a Mac, an access to a register that has no power kills the kernel. */
static bool has_power(struct g16 *g, u64 pa)
{
	bool always_on = pa - G16_ASC < G16_ASC_SIZE ||
			 pa - (G16_SGX + G16_HOST_CURSORS) < 2 * GPU_PAGE_SIZE;
	u32 state = always_on ? g->regs.domain & PS_TARGET : actual_state(g);

	if (state != PS_ON)
		violation(g->m, "unpowered", "access to sgx+%#llx in power state %u", pa - G16_SGX,
			  state);
	else if (!always_on && g->halt.phase == PHASE_RUNNING &&
		 (g->count.crashes || g->boot.settings.idle_enable))
		violation(g->m, "unpowered",
			  "access to sgx+%#llx outside a halt, when the GPU may be off",
			  pa - G16_SGX);
	return state == PS_ON;
}

u64 g16_read(void *state, u64 pa, unsigned int size)
{
	struct g16 *g = state;
	u64 value;

	if (pa == G16_PMGR + G16_PS_GFX)
		return g->regs.domain | actual_state(g) << PS_ACTUAL_SHIFT;
	if (pa - G16_SGX >= G16_SGX_SIZE || !has_power(g, pa))
		return 0;
	if (pa - G16_MAILBOX < RTKIT_MAILBOX_SIZE)
		return rtkit_read(&g->rtkit, pa - G16_MAILBOX, size);
	if (read_wide(g, pa - G16_SGX, size, &value) ||
	    (size == 4 && read_word(g, pa - G16_SGX, &value)))
		return value;
	violation(g->m, "register", "%u-byte read of sgx+%#llx, where no such register is known",
		  size, pa - G16_SGX);
	return 0;
}

void g16_write(void *state, u64 pa, unsigned int size, u64 value)
{
	struct g16 *g = state;

	if (pa == G16_PMGR + G16_PS_GFX)
		g->regs.domain = soc_write_domain(g->m, value);
	if (pa - G16_SGX >= G16_SGX_SIZE)
		return;

	g->count.register_writes++;
	if (!has_power(g, pa))
		return;
	if (pa - G16_MAILBOX < RTKIT_MAILBOX_SIZE)
		rtkit_write(&g->rtkit, pa - G16_MAILBOX, size, value);
	else if (pa == G16_SGX + FAULT_SELECTOR && size == 8)
		g->regs.fault_selector = value;
	else if (size != 4 || !write_word(g, pa - G16_SGX, value))
		violation(g->m, "register",
			  "%u-byte write of %#lx to sgx+%#llx, where no such register is known",
			  size, value, pa - G16_SGX);
}
