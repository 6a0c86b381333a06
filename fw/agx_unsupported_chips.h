/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Rows for the tables of probe and agxctl, which each define the macro: the chips
 * that they recognise in order to say that they are not supported. A GPU's node is
 * compatible with "apple,agx-" and the name of its SoC or its GPU. None of an M4 Pro
 * or an M5 has been published, so their names are guessed by analogy.
 */
AGX_UNSUPPORTED_CHIP("M4 Pro", "t6040"),
AGX_UNSUPPORTED_CHIP("M4 Pro", "g16s"),
AGX_UNSUPPORTED_CHIP("M4 Max", "t6041"),
AGX_UNSUPPORTED_CHIP("M4 Max", "g16c"),
AGX_UNSUPPORTED_CHIP("M5", "t8142"),
AGX_UNSUPPORTED_CHIP("M5", "g17g"),
