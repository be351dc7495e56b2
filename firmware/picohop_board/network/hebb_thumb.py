"""The Hebb engine's loops, for the Cortex-M0+. `hebb_viper` says the same more plainly."""

# mypy: disable-error-code="name-defined, call-overload"

import micropython


@micropython.asm_thumb
def sum_overlaps(r0):  # as `sweep`
    add(r0, 4)
    data(2, 0xC8DE)  # ldm r0!, {r1-r4, r6, r7}: levels, patterns, stride, overlaps, stored, units
    mov(r0, 100)
    mul(r0, r7)
    label(LEVEL)
    sub(r7, 1)
    data(2, 0x5DCD)  # ldrb r5, [r1, r7]
    sub(r0, r0, r5)
    cmp(r7, 0)
    bne(LEVEL)
    mov(lr, r0)  # lr: the sum of the levels, negated
    lsl(r6, r6, 2)
    add(r6, r6, r4)  # r6: the end of the overlaps
    push({r1, r3})  # on the stack: levels, stride
    label(PATTERN)
    data(2, 0x9900, 0x9B01)  # ldr r1, [sp]; ldr r3, [sp, 4]
    add(r3, r3, r2)
    mov(r12, r3)  # r12: its end
    mov(r0, 0)  # r0: the sum of the levels where it is on
    label(WORD)
    data(2, 0xCA08, 0xBA1B)  # ldm r2!, {r3}; rev r3, r3
    mov(r7, 32)
    add(r7, r7, r1)
    label(TWO)
    lsl(r3, r3, 1)
    bcc(SECOND)
    ldrb(r5, [r1, 0])
    add(r0, r0, r5)
    sub(r0, 100)
    label(SECOND)
    lsl(r3, r3, 1)
    bcc(NEXT)
    ldrb(r5, [r1, 1])
    add(r0, r0, r5)
    sub(r0, 100)
    label(NEXT)
    add(r1, 2)
    cmp(r1, r7)
    bne(TWO)
    data(2, 0x4562)  # cmp r2, r12
    bne(WORD)
    lsl(r0, r0, 1)
    data(2, 0x4470, 0xC401)  # add r0, lr; stm r4!, {r0}
    cmp(r4, r6)
    bne(PATTERN)
    pop({r1, r3})


@micropython.asm_thumb
def sweep(r0, r1, r2, r3):  # (status, levels, patterns, stride, overlaps, stored, units), ...
    # The overlaps are summed and moved in one pass, on the guess that the unit goes home.
    # If it does not, a second pass moves them the rest of the way.
    mov(r12, r0)  # r12: the bound table
    lsl(r2, r2, 1)
    add(r2, r2, r1)
    mov(r4, 0)
    push({r1, r2, r3, r4})  # on the stack: the next visit, the end of the visits, mode, tally
    label(VISIT)
    data(2, 0x9900, 0x9A01)  # ldr r1, [sp]; ldr r2, [sp, 4]
    cmp(r1, r2)
    beq(DONE)
    ldrh(r6, [r1, 0])  # r6: the unit
    add(r1, 2)
    data(2, 0x9100)  # str r1, [sp]
    mov(r0, r12)
    data(2, 0xC81E)  # ldm r0!, {r1, r2, r3, r4}: status, levels, patterns, stride
    add(r2, r2, r6)
    lsr(r5, r6, 3)
    add(r3, r3, r5)  # r3: its byte in the first pattern
    mov(r5, 7)
    and_(r6, r5)
    add(r6, 25)  # r6: the shift that takes its bit to the carry
    ldrb(r5, [r2, 0])
    mov(r7, r5)  # r7: the guess
    data(2, 0x9802)  # ldr r0, [sp, 8]: mode
    lsr(r0, r0, 8)
    bne(GUESSED)
    ldr(r0, [r1, 4])
    mul(r0, r4)
    data(2, 0x5C18)  # ldrb r0, [r3, r0]
    mov(r7, 0)
    lsl(r0, r6)
    bcc(GUESSED)
    mov(r7, 200)
    label(GUESSED)
    push({r2, r3, r7})
    sub(r7, r7, r5)
    bl(PASS)
    pop({r2, r3, r7})
    ldrb(r5, [r2, 0])  # r5: the old level
    mov(r1, r12)
    ldr(r4, [r1, 20])
    ldr(r1, [r1, 0])
    sub(r5, 100)
    mul(r4, r5)
    add(r5, 100)
    sub(r0, r0, r4)
    str(r0, [r1, 12])  # its field
    mov(r4, 200)  # r4: the new level
    cmp(r0, 0)
    bgt(DECIDED)
    blt(OFF)
    data(2, 0x9802, 0xB2C0)  # ldr r0, [sp, 8]; uxtb r0, r0
    cmp(r5, r0)
    bge(DECIDED)
    label(OFF)
    mov(r4, 0)
    label(DECIDED)
    cmp(r4, r5)
    beq(CORRECT)
    strb(r4, [r2, 0])
    sub(r5, 100)
    mov(r0, r4)
    sub(r0, 100)
    mul(r5, r0)
    lsr(r5, r5, 31)  # 1 for a change of sign
    lsl(r5, r5, 1)
    data(2, 0x9803)  # ldr r0, [sp, 12]: tally
    add(r0, r0, r5)
    mov(r5, 1)
    orr(r0, r5)
    data(2, 0x9003, 0x9802)  # str r0, [sp, 12]; ldr r0, [sp, 8]
    lsr(r0, r0, 8)
    bne(VISIT)
    label(CORRECT)
    sub(r7, r4, r7)
    beq(VISIT)
    bl(PASS)
    b(VISIT)

    label(PASS)  # r0 = the sum of the overlaps, each times the pattern's unit. Move them by r7
    mov(r0, r12)
    ldr(r1, [r0, 12])  # r1: the stride
    ldr(r2, [r0, 16])  # r2: the overlap
    ldr(r4, [r0, 20])
    mul(r4, r1)
    add(r3, r3, r4)
    neg(r4, r4)  # r4: the way back to a pattern from the row after the last
    mov(r0, 0)
    cmp(r7, 0)
    bne(MOVE)
    label(SUM)
    data(2, 0x5D1D, 0xCA80)  # ldrb r5, [r3, r4]; ldm r2!, {r7}
    lsl(r5, r6)
    bcc(SUM_OFF)
    add(r0, r0, r7)
    add(r4, r4, r1)
    bne(SUM)
    bx(lr)
    label(SUM_OFF)
    sub(r0, r0, r7)
    add(r4, r4, r1)
    bne(SUM)
    bx(lr)
    label(MOVE)
    data(2, 0x5D1D)  # ldrb r5, [r3, r4]
    lsl(r5, r6)
    ldr(r5, [r2, 0])
    bcc(MOVE_OFF)
    add(r0, r0, r5)
    add(r5, r5, r7)
    data(2, 0xC220)  # stm r2!, {r5}
    add(r4, r4, r1)
    bne(MOVE)
    bx(lr)
    label(MOVE_OFF)
    sub(r0, r0, r5)
    sub(r5, r5, r7)
    data(2, 0xC220)  # stm r2!, {r5}
    add(r4, r4, r1)
    bne(MOVE)
    bx(lr)

    label(DONE)
    mov(r0, r12)
    ldr(r1, [r0, 0])
    ldr(r2, [r1, 4])
    lsl(r2, r2, 2)
    ldr(r3, [r0, 16])
    data(2, 0x589A)  # ldr r2, [r3, r2]: the overlap with home
    ldr(r3, [r0, 24])
    mov(r4, 100)
    mul(r3, r4)
    sub(r3, r3, r2)
    str(r3, [r1, 0])
    pop({r0, r1, r2, r3})
    mov(r0, r3)
