"""The matrix engine's loops, for the Cortex-M0+. `matrix_viper` says the same more plainly."""

# mypy: disable-error-code="name-defined, call-overload"

import micropython


@micropython.asm_thumb
def load(r0):  # as in `matrix_viper`: bound
    ldr(r2, [r0, 20])
    ldr(r2, [r2, 104])  # HOME
    ldr(r1, [r0, 12])
    ldr(r3, [r0, 16])
    ldr(r4, [r0, 24])
    cmp(r2, r4)
    blt(STORED)
    mov(r5, 0)
    mvn(r2, r5)
    lsr(r2, r2, 16)
    mov(r6, 0)
    ldr(r7, [r0, 32])
    b(HEAD)
    label(STORED)
    ldr(r5, [r0, 36])
    lsl(r6, r2, 2)
    data(2, 0x59AD)  # ldr r5, [r5, r6]
    add(r6, r2, 1)
    mul(r6, r3)
    sub(r7, r3, 1)
    lsr(r7, r7, 5)
    add(r7, 1)
    lsl(r7, r7, 2)
    mul(r7, r2)
    ldr(r4, [r0, 28])
    add(r7, r7, r4)
    label(HEAD)
    add(r1, 4)
    data(2, 0xC164)  # stm r1!, {r2, r5, r6}: home, its energy, its fields. r1: the end of the list
    mov(r2, r7)  # r2: the pattern
    add(r3, 7)
    lsr(r3, r3, 3)  # r3: bytes left
    label(BYTE)
    sub(r3, 1)
    bmi(DONE)
    ldr(r4, [r0, 0])
    data(2, 0x5CE4)  # ldrb r4, [r4, r3]
    data(2, 0x5CD5)  # ldrb r5, [r2, r3]: the pattern's bits
    eor(r4, r5)
    ldr(r6, [r0, 4])
    data(2, 0x5CF6)  # ldrb r6, [r6, r3]
    orr(r4, r6)  # r4: the units to list
    beq(BYTE)
    lsl(r6, r3, 3)
    add(r6, 8)  # r6: the unit
    lsl(r5, r5, 1)
    label(BIT)
    sub(r6, 1)
    lsr(r5, r5, 1)
    lsr(r4, r4, 1)
    bcc(BIT)
    ldr(r7, [r0, 8])
    data(2, 0x5DBF)  # ldrb r7, [r7, r6]: its level
    lsr(r5, r5, 1)
    bcc(LIST)
    sub(r7, 200)
    label(LIST)
    lsl(r5, r5, 1)
    data(2, 0xC1C0)  # stm r1!, {r6, r7}
    cmp(r4, 0)
    bne(BIT)
    b(BYTE)
    label(DONE)
    ldr(r2, [r0, 12])
    sub(r1, r1, r2)
    sub(r1, 16)
    lsr(r1, r1, 3)
    str(r1, [r2, 0])
    mov(r12, r1)  # r12: entries left
    ldr(r3, [r0, 40])
    cmp(r3, 0)
    beq(SCALE)
    ldr(r3, [r0, 16])  # copy home's fields to the table's spare row, three at a time
    ldr(r7, [r0, 24])
    add(r7, 1)
    mul(r7, r3)
    ldr(r4, [r2, 12])
    str(r7, [r2, 12])
    ldr(r1, [r0, 44])
    lsl(r4, r4, 2)
    add(r4, r4, r1)
    lsl(r7, r7, 2)
    add(r7, r7, r1)
    mov(lr, r7)  # lr: that row
    label(COPY)
    data(2, 0xCC62, 0xC762)  # ldm r4!, {r1, r5, r6}; stm r7!, {r1, r5, r6}
    sub(r3, 3)
    bgt(COPY)
    label(SCALE)
    ldr(r4, [r2, 8])  # r4: the energy
    add(r2, 16)
    mov(r1, r12)
    lsl(r1, r1, 3)
    add(r1, r1, r2)
    mov(r12, r1)  # r12: the end of the list
    ldr(r3, [r0, 40])
    label(ENTRY)
    data(2, 0x4562)  # cmp r2, r12
    beq(SCALED)
    ldr(r5, [r2, 0])
    ldr(r1, [r0, 52])
    mul(r1, r5)
    str(r1, [r2, 0])
    add(r2, 8)
    cmp(r3, 0)
    beq(ENTRY)
    lsl(r5, r5, 1)
    data(2, 0x5F5E)  # ldrsh r6, [r3, r5]: its gain
    ldr(r1, [r0, 48])
    data(2, 0x5B4D)  # ldrh r5, [r1, r5]: its column
    lsl(r5, r5, 2)
    data(2, 0x4475)  # add r5, lr
    sub(r1, r2, 4)
    ldr(r1, [r1, 0])  # r1: its difference
    add(r4, r4, r6)
    lsl(r7, r1, 29)  # 200 is a multiple of 8, and 100 is not
    bne(UNKNOWN)
    add(r4, r4, r6)
    label(UNKNOWN)
    mul(r6, r1)
    ldr(r7, [r5, 0])
    add(r7, r7, r6)
    str(r7, [r5, 0])
    b(ENTRY)
    label(SCALED)
    ldr(r2, [r0, 12])
    str(r4, [r2, 8])
    mov(r0, 0)


@micropython.asm_thumb
def sweep(r0, r1, r2, r3):  # (diffs, size, weights, columns, fields, levels, table, order), ...
    mov(r4, r8)
    mov(r5, r9)
    mov(r6, r10)
    mov(r7, r11)
    push({r4, r5, r6, r7})
    mov(r4, 0)
    push({r3, r4})  # on the stack: mode, tally
    mov(r10, r0)  # r10: the bound table
    sub(r1, 2)
    mov(r8, r1)  # r8: the visit just made
    lsl(r2, r2, 1)
    add(r2, r2, r1)
    mov(r9, r2)  # r9: the last visit
    ldr(r1, [r0, 0])
    ldr(r2, [r1, 12])
    lsl(r2, r2, 2)
    ldr(r3, [r0, 24])
    add(r2, r2, r3)
    mov(r11, r2)  # r11: the fields at home
    ldr(r7, [r1, 0])
    lsl(r7, r7, 3)
    add(r1, 16)
    add(r7, r7, r1)  # r7: the end of the list
    mov(lr, r1)  # lr: its start

    label(PAD)  # entries are summed in twos, so two harmless ones follow the list
    mov(r0, 0)
    str(r0, [r7, 0])
    str(r0, [r7, 4])
    str(r0, [r7, 8])
    str(r0, [r7, 12])
    label(NEXT)
    data(2, 0x45C8)  # cmp r8, r9
    beq(DONE)
    label(UNIT)
    mov(r3, r8)
    add(r3, 2)
    mov(r8, r3)
    ldrh(r4, [r3, 0])
    mov(r12, r4)  # r12: the unit
    mov(r5, r10)
    ldr(r1, [r5, 12])
    lsl(r4, r4, 1)
    data(2, 0x5B0C)  # ldrh r4, [r1, r4]
    ldr(r1, [r5, 8])
    add(r1, r1, r4)  # r1: its column of weights
    lsl(r4, r4, 2)
    mov(r2, r11)
    data(2, 0x5912)  # ldr r2, [r2, r4]: its field
    mov(r0, lr)
    label(TERMS)
    data(2, 0xC878)  # ldm r0!, {r3, r4, r5, r6}
    data(2, 0x56CB)  # ldrsb r3, [r1, r3]
    mul(r3, r4)
    add(r2, r2, r3)
    data(2, 0x574D)  # ldrsb r5, [r1, r5]
    mul(r5, r6)
    add(r2, r2, r5)
    cmp(r0, r7)
    bcc(TERMS)

    mov(r4, r12)
    mov(r5, r10)
    ldr(r1, [r5, 16])
    ldr(r3, [r5, 20])
    lsl(r6, r4, 2)
    data(2, 0x518A)  # str r2, [r1, r6]
    data(2, 0x5D1D)  # ldrb r5, [r3, r4]: the old level
    cmp(r2, 0)
    bgt(ON)
    beq(TIE)
    label(OFF)
    mov(r6, 0)  # r6: the new level
    cmp(r5, 0)
    bne(CHANGE)
    data(2, 0x45C8)  # cmp r8, r9
    bne(UNIT)
    b(DONE)
    label(TIE)
    data(2, 0x9800)  # ldr r0, [sp]: mode
    data(2, 0xB2C0)  # uxtb r0, r0
    cmp(r5, r0)
    blt(OFF)
    label(ON)
    mov(r6, 200)
    cmp(r5, 200)
    bne(CHANGE)
    data(2, 0x45C8)  # cmp r8, r9
    bne(UNIT)

    label(DONE)
    mov(r1, lr)
    sub(r7, r7, r1)
    lsr(r7, r7, 3)
    sub(r1, 16)
    str(r7, [r1, 0])
    pop({r3})
    pop({r0})
    pop({r4, r5, r6, r7})
    mov(r8, r4)
    mov(r9, r5)
    mov(r10, r6)
    mov(r11, r7)
    b(RETURN)

    label(CHANGE)
    data(2, 0x551E)  # strb r6, [r3, r4]
    sub(r2, r6, r5)  # r2: the step
    sub(r5, 100)
    sub(r6, 100)
    mul(r5, r6)
    lsr(r5, r5, 31)  # 1 for a change of sign
    pop({r0, r1})
    lsl(r5, r5, 1)
    add(r1, r1, r5)
    mov(r5, 1)
    orr(r1, r5)
    push({r0, r1})
    lsr(r0, r0, 8)
    bne(NEXT)
    mov(r0, r10)
    ldr(r0, [r0, 4])
    mul(r4, r0)  # r4: the start of its row
    mov(r0, r7)
    label(FIND)
    data(2, 0x4570)  # cmp r0, lr
    beq(APPEND)
    sub(r0, 8)
    ldr(r1, [r0, 0])
    cmp(r1, r4)
    bne(FIND)
    ldr(r1, [r0, 4])
    add(r1, r1, r2)
    str(r1, [r0, 4])
    beq(REMOVE)
    b(NEXT)
    label(REMOVE)
    sub(r7, 8)
    ldr(r1, [r7, 0])
    ldr(r2, [r7, 4])
    str(r1, [r0, 0])
    str(r2, [r0, 4])
    b(PAD)
    label(APPEND)
    str(r4, [r7, 0])
    str(r2, [r7, 4])
    add(r7, 8)
    b(PAD)
    label(RETURN)


@micropython.asm_thumb
def sweep_in_fours(r0, r1, r2, r3):  # as `sweep`
    # One word holds a listed unit's weights to the units of four turns, which are summed side by
    # side in 16-bit lanes. This needs the fixed order and no greys, and leaves `fields` alone.
    mov(r4, r8)
    mov(r5, r9)
    mov(r6, r10)
    mov(r7, r11)
    push({r4, r5, r6, r7})
    mov(r10, r0)  # r10: the bound table
    mov(r1, 1)
    lsl(r2, r1, 16)
    orr(r1, r2)
    mov(r7, 0xFF)
    mul(r7, r1)  # 0x00FF00FF
    lsl(r6, r1, 8)
    orr(r6, r1)
    lsl(r6, r6, 7)  # 0x80808080
    mov(r4, 0)
    push({r3, r4, r6, r7})  # on the stack: mode, tally and those two
    mov(r12, r4)  # r12: the first turn of the four
    ldr(r1, [r0, 0])
    ldr(r2, [r1, 12])
    lsl(r2, r2, 2)
    ldr(r3, [r0, 24])
    add(r2, r2, r3)
    mov(r11, r2)  # r11: their fields at home
    ldr(r2, [r1, 0])
    lsl(r2, r2, 3)
    add(r1, 16)
    mov(lr, r1)  # lr: the start of the list
    add(r2, r2, r1)
    mov(r8, r2)  # r8: its end
    # For now an entry's difference is a mask that turns each weight w into a positive byte:
    # 128 + w for a unit that is on, or 127 - w for one that is off.
    label(ENTER)
    data(2, 0x4541)  # cmp r1, r8
    beq(ENTERED)
    ldr(r3, [r1, 4])
    asr(r3, r3, 31)
    eor(r3, r6)
    str(r3, [r1, 4])
    add(r1, 8)
    and_(r3, r7)
    sub(r4, r4, r3)
    b(ENTER)
    label(ENTERED)
    mov(r9, r4)  # r9: what the masks add to two lanes, negated

    label(FOUR)
    mov(r4, r10)
    ldr(r2, [r4, 8])
    data(2, 0x4462)  # add r2, r12: their column of weights
    mov(r6, r9)  # r6: the sums of lanes 1 and 3
    lsl(r5, r6, 8)
    add(r5, r5, r6)  # r5: the sum of whole words
    data(2, 0x9F03)  # ldr r7, [sp, 12]
    mov(r0, lr)
    mov(r1, r8)
    sub(r1, r1, r0)
    beq(SUMMED)
    lsr(r1, r1, 4)
    bcs(ODD)
    label(TERMS)  # two entries at a time
    data(2, 0xC80A, 0x5851)  # ldm r0!, {r1, r3}; ldr r1, [r2, r1]
    eor(r1, r3)
    add(r5, r5, r1)
    lsr(r1, r1, 8)
    and_(r1, r7)
    add(r6, r6, r1)
    label(ODD)
    data(2, 0xC80A, 0x5851)  # ldm r0!, {r1, r3}; ldr r1, [r2, r1]
    eor(r1, r3)
    add(r5, r5, r1)
    lsr(r1, r1, 8)
    and_(r1, r7)
    add(r6, r6, r1)
    data(2, 0x4540)  # cmp r0, r8
    bne(TERMS)
    label(SUMMED)
    lsl(r1, r6, 8)
    sub(r5, r5, r1)  # r5: the sums of lanes 0 and 2
    data(2, 0xB228, 0xB231)  # sxth r0, r5; sxth r1, r6
    sub(r2, r5, r0)
    sub(r3, r6, r1)
    asr(r2, r2, 16)
    asr(r3, r3, 16)
    mov(r7, 200)
    mul(r0, r7)
    mul(r1, r7)
    mul(r2, r7)
    mul(r3, r7)
    mov(r7, r11)
    data(2, 0xCF60)  # ldm r7!, {r5, r6}
    add(r0, r0, r5)
    add(r1, r1, r6)
    data(2, 0xCF60)  # ldm r7!, {r5, r6}
    add(r2, r2, r5)
    add(r3, r3, r6)  # r0 to r3: the four fields
    mov(r11, r7)
    ldr(r5, [r4, 28])
    data(2, 0x4465, 0x4465)  # add r5, r12; add r5, r12: the four units
    ldr(r7, [r4, 20])
    ldrh(r6, [r5, 0])
    data(2, 0x5DBE)  # ldrb r6, [r7, r6]: its level, whose top bit says that it is on
    lsl(r6, r6, 24)
    eor(r6, r0)
    bpl(EACH)  # a unit stays as it is if that bit and its field's top bit differ
    ldrh(r6, [r5, 2])
    data(2, 0x5DBE)  # ldrb r6, [r7, r6]
    lsl(r6, r6, 24)
    eor(r6, r1)
    bpl(EACH)
    ldrh(r6, [r5, 4])
    data(2, 0x5DBE)  # ldrb r6, [r7, r6]
    lsl(r6, r6, 24)
    eor(r6, r2)
    bpl(EACH)
    ldrh(r6, [r5, 6])
    data(2, 0x5DBE)  # ldrb r6, [r7, r6]
    lsl(r6, r6, 24)
    eor(r6, r3)
    bpl(EACH)
    mov(r6, r12)
    add(r6, 4)
    label(ONWARDS)
    mov(r12, r6)
    ldr(r0, [r4, 4])
    cmp(r6, r0)
    bne(FOUR)
    b(DONE)

    label(EACH)
    push({r0, r1, r2, r3})
    mov(r6, r12)  # r6: the turn
    mov(r7, sp)  # r7: the next field
    label(UNIT)
    data(2, 0xCF01)  # ldm r7!, {r0}
    ldr(r3, [r4, 28])
    add(r3, r3, r6)
    data(2, 0x5B9B)  # ldrh r3, [r3, r6]: the unit
    ldr(r5, [r4, 20])
    data(2, 0x5CE9)  # ldrb r1, [r5, r3]: the old level
    mov(r2, 200)  # r2: the new one
    cmp(r0, 0)
    bgt(DECIDED)
    blt(OFF)
    data(2, 0x9804)  # ldr r0, [sp, 16]: mode
    cmp(r1, r0)
    bge(DECIDED)
    label(OFF)
    mov(r2, 0)
    label(DECIDED)
    cmp(r1, r2)
    bne(CHANGE)
    label(NEXT)
    add(r6, 1)
    lsl(r0, r6, 30)
    bne(UNIT)
    data(2, 0xB004)  # add sp, 16
    b(ONWARDS)

    label(CHANGE)
    data(2, 0x54EA)  # strb r2, [r5, r3]
    sub(r2, r2, r1)  # r2: the step
    data(2, 0x9805)  # ldr r0, [sp, 20]: tally
    add(r0, 2)
    mov(r1, 1)
    orr(r0, r1)
    data(2, 0x9005)  # str r0, [sp, 20]
    ldr(r0, [r4, 4])
    mul(r3, r0)  # r3: the start of its row
    ldr(r1, [r4, 8])
    add(r1, r1, r3)
    push({r6, r7})
    label(LATER)  # the rest of the four feel the change
    add(r6, 1)
    lsl(r0, r6, 30)
    beq(LIST)
    data(2, 0x5788)  # ldrsb r0, [r1, r6]
    mul(r0, r2)
    ldr(r5, [r7, 0])
    add(r0, r0, r5)
    data(2, 0xC701)  # stm r7!, {r0}
    b(LATER)
    label(LIST)
    data(2, 0x9E08, 0x9F09)  # ldr r6, [sp, 32]; ldr r7, [sp, 36]: the two constants
    asr(r5, r2, 31)
    eor(r5, r6)  # r5: its mask, if it is new to the list
    mov(r0, r8)
    mov(r1, r8)
    label(FIND)
    data(2, 0x4570)  # cmp r0, lr
    beq(APPEND)
    sub(r0, 8)
    ldr(r2, [r0, 0])
    cmp(r2, r3)
    bne(FIND)
    ldr(r5, [r0, 4])
    and_(r5, r7)
    sub(r1, 8)
    ldr(r2, [r1, 0])
    ldr(r3, [r1, 4])
    data(2, 0xC00C)  # stm r0!, {r2, r3}
    b(LISTED)
    label(APPEND)
    data(2, 0xC128)  # stm r1!, {r3, r5}
    and_(r5, r7)
    neg(r5, r5)
    label(LISTED)
    mov(r8, r1)
    data(2, 0x44A9)  # add r9, r5
    pop({r6, r7})
    b(NEXT)

    label(DONE)
    mov(r1, lr)
    mov(r2, r8)
    sub(r2, r2, r1)
    lsr(r2, r2, 3)
    ldr(r0, [r4, 0])
    str(r2, [r0, 0])
    label(LEAVE)  # each mask is a difference again
    data(2, 0x4541)  # cmp r1, r8
    beq(LEFT)
    mov(r3, 200)
    ldr(r5, [r1, 4])
    cmp(r5, 0)
    blt(UP)
    neg(r3, r3)
    label(UP)
    str(r3, [r1, 4])
    add(r1, 8)
    b(LEAVE)
    label(LEFT)
    pop({r0, r1, r2, r3})
    mov(r0, r1)
    pop({r4, r5, r6, r7})
    mov(r8, r4)
    mov(r9, r5)
    mov(r10, r6)
    mov(r11, r7)
