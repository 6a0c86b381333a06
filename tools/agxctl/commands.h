/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGXCTL_COMMANDS_H
#define AGXCTL_COMMANDS_H

#include "agxctl.h"

extern const struct command boot_command;
extern const struct command disable_command;
extern const struct command doctor_command;
extern const struct command dump_command;
extern const struct command enable_command;
extern const struct command info_command;
extern const struct command report_command;
extern const struct command selftest_command;

#endif /* AGXCTL_COMMANDS_H */
