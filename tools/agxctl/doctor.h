/* SPDX-License-Identifier: GPL-2.0-only */
/* The checks of agxctl doctor. None of them changes anything, or needs the module. */
#ifndef AGXCTL_DOCTOR_H
#define AGXCTL_DOCTOR_H

#include "finding.h"

#define NO_SUPPORTED_GPU	skipped("there is no supported GPU")

/* What the boot loader hands over: doctor_tree.c */
struct finding check_chip(void);
struct finding check_firmware(void);
struct finding check_boot_loader(void);
struct finding check_suppliers(void);

/* The kernel, and the module's installation: doctor_kernel.c */
struct finding check_kernel(void);
struct finding check_page_size(void);
struct finding check_options(void);
struct finding check_headers(void);
struct finding check_dkms(void);
struct finding check_module(void);

/* doctor_mesa.c */
struct finding check_mesa(void);

#endif /* AGXCTL_DOCTOR_H */
