"""The loops over rows of bits, for the Cortex-M0+. `bits_viper` says the same more plainly."""

# mypy: disable-error-code="name-defined, call-overload"

import micropython


@micropython.asm_thumb
def unpack(r0, r1):  # (bits, levels, copy, nibbles, soft, units, unknown, sheet), packed
    ldr(r2, [r0, 20])
    ldr(r3, [r0, 28])
    str(r2, [r3, 8])  # KNOWN
    mov(r4, 0)
    str(r4, [r3, 100])  # SOFT
    mov(lr, r3)
    sub(r2, 1)
    mov(r3, 7)
    and_(r3, r2)
    mov(r7, 0x7F)
    lsr(r7, r3)  # r7: the spare bits of the last byte
    lsr(r2, r2, 3)
    mov(r12, r2)
    ldr(r4, [r0, 0])
    ldr(r5, [r0, 16])
    ldr(r6, [r0, 24])
    label(COPY)
    data(2, 0x5C8B)  # ldrb r3, [r1, r2]
    bic(r3, r7)
    data(2, 0x54A3)  # strb r3, [r4, r2]
    mov(r7, 0)
    data(2, 0x54AF, 0x54B7)  # strb r7, [r5, r2]; strb r7, [r6, r2]
    sub(r2, 1)
    bpl(COPY)
    data(2, 0xC8F0)  # ldm r0!, {r4, r5, r6, r7}: bits, levels, copy, nibbles
    mov(r0, 0)  # r0: ink
    mov(r1, r12)
    add(r1, r1, r4)  # r1: the last byte
    label(BYTE)
    ldrb(r2, [r4, 0])
    lsr(r2, r2, 4)
    lsl(r2, r2, 3)
    add(r2, r2, r7)
    data(2, 0xCA0C, 0xC504, 0xC604)  # ldm r2, {r2, r3}; stm r5!, {r2}; stm r6!, {r2}
    add(r0, r0, r3)
    ldrb(r2, [r4, 0])
    lsl(r2, r2, 28)
    lsr(r2, r2, 25)
    add(r2, r2, r7)
    data(2, 0xCA0C, 0xC504, 0xC604)  # the same, for the low nibble
    add(r0, r0, r3)
    add(r4, 1)
    cmp(r4, r1)
    bls(BYTE)
    mov(r3, lr)
    str(r0, [r3, 12])  # INK


@micropython.asm_thumb
def pack(r0, r1, r2, r3):  # as `unpack`, source, offset, full
    neg(r2, r2)
    mov(r12, r2)  # r12: the offset, negated
    mov(lr, r3)  # lr: full
    ldr(r7, [r0, 28])
    ldr(r3, [r0, 20])
    str(r3, [r7, 8])  # KNOWN
    mov(r3, 0)  # r3: how many are soft << 16 | how many are on
    mov(r2, 0)  # r2: the unit
    label(BYTE)
    mov(r5, 0)  # r5: a byte each of unknown, soft and on
    label(UNIT)
    lsl(r5, r5, 1)
    data(2, 0x5C8C, 0x4464, 0xB264)  # ldrb r4, [r1, r2]; add r4, r12; sxtb r4, r4
    neg(r7, r4)  # r7: its size
    mov(r6, 0)  # r6: the level to store
    cmp(r4, 0)
    blt(SIGNED)
    bgt(ON)
    ldr(r7, [r0, 28])
    ldr(r6, [r7, 8])
    sub(r6, 1)
    str(r6, [r7, 8])
    mov(r7, 1)
    lsl(r7, r7, 16)
    add(r5, r5, r7)
    b(GREY)
    label(ON)
    add(r3, 1)
    add(r5, 1)
    mov(r7, r4)
    mov(r6, 200)
    label(SIGNED)
    data(2, 0x4577)  # cmp r7, lr
    bge(STORE)
    label(GREY)
    mov(r7, 1)
    lsl(r7, r7, 8)
    add(r5, r5, r7)
    lsl(r7, r7, 8)
    add(r3, r3, r7)
    mov(r6, 100)
    add(r6, r6, r4)
    label(STORE)
    ldr(r7, [r0, 4])
    data(2, 0x54BE)  # strb r6, [r7, r2]
    ldr(r7, [r0, 8])
    data(2, 0x54BE)  # strb r6, [r7, r2]
    add(r2, 1)
    ldr(r6, [r0, 20])
    sub(r6, r6, r2)  # r6: units left
    beq(LAST)
    lsl(r7, r2, 29)
    bne(UNIT)
    label(LAST)
    neg(r4, r2)
    mov(r7, 7)
    and_(r4, r7)
    lsl(r5, r4)  # a last byte may be short
    sub(r4, r2, 1)
    lsr(r4, r4, 3)
    ldr(r7, [r0, 0])
    data(2, 0x553D)  # strb r5, [r7, r4]
    lsr(r5, r5, 8)
    ldr(r7, [r0, 16])
    data(2, 0x553D)  # strb r5, [r7, r4]
    lsr(r5, r5, 8)
    ldr(r7, [r0, 24])
    data(2, 0x553D)  # strb r5, [r7, r4]
    cmp(r6, 0)
    bne(BYTE)
    ldr(r7, [r0, 28])
    lsr(r4, r3, 16)
    str(r4, [r7, 100])  # SOFT
    data(2, 0xB29B)  # uxth r3, r3
    str(r3, [r7, 12])  # INK


@micropython.asm_thumb
def rank(r0, r1, r2, r3):  # as in `bits_viper`: bound, price, weight, furthest
    mov(r4, r8)
    mov(r5, r9)
    mov(r6, r10)
    mov(r7, r11)
    push({r4, r5, r6, r7})
    ldr(r4, [r0, 16])
    ldr(r5, [r4, 0])
    ldr(r6, [r4, 4])
    cmp(r1, 0)
    bne(START)
    mvn(r5, r1)
    lsl(r5, r5, 15)
    lsr(r5, r5, 3)  # 0x1FFFF000
    mov(r6, r5)
    label(START)
    str(r5, [r4, 0])
    str(r6, [r4, 4])
    ldr(r4, [r0, 24])
    push({r0, r1, r2, r3, r4, r5})  # on the stack: the arguments, distances, the old best key
    data(2, 0xC8F0)  # ldm r0!, {r4, r5, r6, r7}
    mov(r8, r4)  # r8: 0x01010101
    mov(r9, r5)  # r9: 0xAAAAAAAA
    mov(r10, r6)  # r10: 0x0F0F0F0F, and r7: 0x33333333
    add(r0, 8)
    data(2, 0xC83F)  # ldm r0, {r0-r5}: distances, count, stride, patterns, bits, unknown
    add(r0, r0, r1)
    add(r0, r0, r1)
    mov(lr, r0)  # lr: the end of the distances that are still to find
    mov(r11, r2)  # r11: bytes in a row
    mul(r1, r2)
    add(r0, r1, r3)  # r0: the end of the row
    mov(r1, r4)  # r1: bits
    mov(r2, r5)  # r2: unknown

    label(LIMIT)
    data(2, 0x9B00)  # ldr r3, [sp]: bound
    ldr(r4, [r3, 16])
    data(2, 0xCC30)  # ldm r4, {r4, r5}: the best key, and the rival
    lsr(r4, r4, 12)
    lsl(r4, r4, 2)
    lsr(r5, r5, 12)
    cmp(r4, r5)
    ble(LEAST)
    mov(r4, r5)
    label(LEAST)
    data(2, 0x9D01)  # ldr r5, [sp, 4]: price
    sub(r4, r4, r5)
    asr(r4, r4, 2)
    ldr(r5, [r3, 48])
    add(r4, r4, r5)
    data(2, 0x9D03)  # ldr r5, [sp, 12]: furthest
    cmp(r4, r5)
    ble(LIMITED)
    mov(r4, r5)
    label(LIMITED)
    mov(r12, r4)  # r12: the limit
    mov(r5, lr)
    b(NEXT)

    label(FAR)
    mov(r5, lr)
    sub(r5, 2)
    asr(r6, r6, 31)
    strh(r6, [r5, 0])
    mov(lr, r5)
    label(NEXT)
    data(2, 0x9C04)  # ldr r4, [sp, 16]
    cmp(r5, r4)
    beq(DONE)
    mov(r3, r11)
    sub(r0, r0, r3)
    sub(r3, 4)  # r3: offset of the word
    mov(r6, r12)  # r6: how many more bits may differ
    label(WORD)
    data(2, 0x58C4, 0x58CD)  # ldr r4, [r0, r3]; ldr r5, [r1, r3]
    eor(r4, r5)
    beq(ALIKE)
    data(2, 0x58D5)  # ldr r5, [r2, r3]
    bic(r4, r5)
    mov(r5, r9)  # count the bits of each pair,
    and_(r5, r4)
    lsr(r5, r5, 1)
    sub(r4, r4, r5)
    lsr(r5, r4, 2)  # of each nibble,
    and_(r5, r7)
    and_(r4, r7)
    add(r4, r4, r5)
    lsr(r5, r4, 4)  # of each byte,
    add(r4, r4, r5)
    mov(r5, r10)
    and_(r4, r5)
    mov(r5, r8)  # and of the word
    mul(r4, r5)
    lsr(r4, r4, 24)
    sub(r6, r6, r4)
    bmi(FAR)
    label(ALIKE)
    sub(r3, 4)
    bpl(WORD)
    cmp(r6, 0)
    bmi(FAR)

    mov(r4, r12)
    sub(r6, r4, r6)
    mov(r5, lr)
    sub(r5, 2)
    strh(r6, [r5, 0])
    mov(lr, r5)
    data(2, 0x9C02, 0x9B01)  # ldr r4, [sp, 8]; ldr r3, [sp, 4]
    mul(r6, r4)
    add(r6, r6, r3)
    lsl(r6, r6, 12)
    data(2, 0x9C04)  # ldr r4, [sp, 16]
    sub(r3, r5, r4)  # r3: twice the row
    lsr(r4, r3, 1)
    add(r6, r6, r4)  # r6: its key
    data(2, 0x9C00)  # ldr r4, [sp]
    ldr(r4, [r4, 16])
    ldr(r4, [r4, 4])
    cmp(r6, r4)
    bge(NEXT)
    data(2, 0x9C00)  # ldr r4, [sp]
    push({r0})
    ldr(r0, [r4, 16])  # r0: found
    ldr(r4, [r4, 20])
    data(2, 0x5AE3)  # ldrh r3, [r4, r3]: its label
    ldr(r5, [r0, 0])
    lsl(r5, r5, 20)
    lsr(r5, r5, 19)
    data(2, 0x5B64)  # ldrh r4, [r4, r5]: the best one's
    ldr(r5, [r0, 0])
    cmp(r6, r5)
    bge(SECOND)
    str(r6, [r0, 0])
    mov(r6, r5)
    label(SECOND)  # the loser is the rival, unless the two have one label
    cmp(r3, r4)
    beq(RANKED)
    str(r6, [r0, 4])
    label(RANKED)
    pop({r0})
    b(LIMIT)

    label(DONE)
    pop({r0, r1, r2, r3, r4, r5})
    ldr(r0, [r0, 16])
    ldr(r0, [r0, 0])
    sub(r0, r0, r5)
    lsr(r0, r0, 31)
    pop({r4, r5, r6, r7})
    mov(r8, r4)
    mov(r9, r5)
    mov(r10, r6)
    mov(r11, r7)


@micropython.asm_thumb
def compare(r0, r1):  # as in `bits_viper`: bound, row
    mov(r4, r8)
    mov(r5, r9)
    mov(r6, r10)
    mov(r7, r11)
    push({r4, r5, r6, r7})
    data(2, 0xC8F0)  # ldm r0!, {r4, r5, r6, r7}
    mov(r8, r4)  # r8 to r11: the four constants for COUNT
    mov(r9, r5)
    mov(r10, r6)
    mov(r11, r7)
    push({r0})
    data(2, 0xC8FC)  # ldm r0!, {r2-r7}: bits, unknown, patterns, stride, spare, sheet
    mul(r1, r5)
    add(r4, r4, r1)  # r4: the pattern
    add(r5, r5, r4)
    mov(r12, r5)  # r12: its end
    mov(r5, 0)  # r5: missing << 16 | distance
    label(WORD)  # `spare` gets each word of the pattern and of the differences, first unit on top
    data(2, 0xCA01, 0xCB02)  # ldm r2!, {r0}; ldm r3!, {r1}
    data(2, 0xCC80)  # ldm r4!, {r7}
    eor(r0, r7)
    bic(r0, r1)
    data(2, 0xBA3F, 0xBA00)  # rev r7, r7; rev r0, r0
    str(r7, [r6, 0])
    str(r0, [r6, 4])
    add(r6, 8)
    and_(r7, r0)
    cmp(r0, 0)
    beq(ALIKE)
    bl(COUNT)
    add(r5, r5, r0)
    mov(r0, r7)
    bl(COUNT)
    lsl(r0, r0, 16)
    add(r5, r5, r0)
    label(ALIKE)
    data(2, 0x4564)  # cmp r4, r12
    bne(WORD)
    data(2, 0x9800, 0xB2A9)  # ldr r0, [sp]; uxth r1, r5
    ldr(r7, [r0, 20])
    str(r1, [r7, 16])  # DISTANCE
    lsr(r1, r5, 16)
    str(r1, [r7, 20])  # MISSING
    mov(r5, 0)  # r5: contacts
    mov(r12, r5)  # r12: edges

    mov(r4, 24)  # r4: where the table has a step to a neighbour, and the units that have one
    label(SIDE)
    data(2, 0x9800, 0x5901)  # ldr r0, [sp]; ldr r1, [r0, r4]
    add(r2, r0, r4)
    ldr(r7, [r2, 4])
    ldr(r3, [r0, 12])
    add(r3, r3, r7)
    ldr(r6, [r0, 16])
    sub(r6, 8)  # r6: the earlier of the two words that hold the neighbours
    lsr(r2, r1, 5)
    lsl(r2, r2, 2)
    add(r7, r7, r2)  # r7: the mask
    lsl(r2, r2, 1)
    lsl(r0, r1, 27)
    lsr(r0, r0, 27)
    mov(r1, 32)
    sub(r1, r1, r0)
    push({r0, r1, r2, r3, r4})  # on the stack: two shifts, the way to the units, the mask's end
    b(MORE)
    label(PAIRS)
    data(2, 0xCE03, 0x9A01)  # ldm r6!, {r0, r1}; ldr r2, [sp, 4]
    lsl(r0, r2)
    lsl(r1, r2)
    ldr(r3, [r6, 0])
    ldr(r4, [r6, 4])
    data(2, 0x9A00)  # ldr r2, [sp]
    lsr(r3, r2)
    lsr(r4, r2)
    orr(r0, r3)
    orr(r4, r1)
    data(2, 0x9B02)  # ldr r3, [sp, 8]
    add(r3, r3, r6)
    data(2, 0xCB0C, 0xCF02, 0xBA09)  # ldm r3, {r2, r3}; ldm r7!, {r1}; rev r1, r1
    and_(r4, r1)  # r3: the units that differ, and r4: those whose neighbour does
    eor(r2, r0)
    and_(r2, r1)  # r2: those with the outline between the two
    beq(FLAT)
    mov(r0, r2)
    bl(COUNT)
    data(2, 0x4484)  # add r12, r0
    mov(r0, r2)
    and_(r0, r3)
    bl(COUNT)
    add(r5, r5, r0)
    mov(r0, r2)
    and_(r0, r4)
    bl(COUNT)
    add(r5, r5, r0)
    label(FLAT)
    mov(r0, r3)
    and_(r0, r4)
    beq(MORE)
    bl(COUNT)
    lsl(r0, r0, 2)
    add(r5, r5, r0)
    label(MORE)
    data(2, 0x9803)  # ldr r0, [sp, 12]
    cmp(r7, r0)
    bne(PAIRS)
    pop({r0, r1, r2, r3, r4})
    add(r4, 8)
    cmp(r4, 32)
    beq(SIDE)
    b(DONE)

    label(COUNT)  # the bits of r0, as in `rank`
    mov(r1, r9)
    and_(r1, r0)
    lsr(r1, r1, 1)
    sub(r0, r0, r1)
    mov(r1, r11)
    and_(r1, r0)
    sub(r0, r0, r1)
    lsr(r0, r0, 2)
    add(r0, r0, r1)
    lsr(r1, r0, 4)
    add(r0, r0, r1)
    mov(r1, r10)
    and_(r0, r1)
    mov(r1, r8)
    mul(r0, r1)
    lsr(r0, r0, 24)
    bx(lr)

    label(DONE)
    pop({r0})
    ldr(r7, [r0, 20])
    str(r5, [r7, 24])  # CONTACTS
    mov(r5, r12)
    str(r5, [r7, 48])  # OUTLINE
    pop({r4, r5, r6, r7})
    mov(r8, r4)
    mov(r9, r5)
    mov(r10, r6)
    mov(r11, r7)


@micropython.asm_thumb
def move(r0, r1, r2):  # (source, target, units, across, depth), down, right
    data(2, 0xC8F8)  # ldm r0!, {r3-r7}
    mul(r2, r7)
    mul(r1, r6)
    add(r1, r1, r2)  # r1: the offset
    push({r2, r5, r6})
    add(r5, 7)
    lsr(r5, r5, 3)  # r5: bytes in a row of bits
    mov(r12, r5)
    mov(r7, 7)
    and_(r7, r1)
    asr(r1, r1, 3)
    add(r1, r1, r5)  # r1: the byte to read
    mov(r0, 0)
    mov(r6, r5)  # r6: the byte to write, once there are two in hand
    label(BYTE)
    lsr(r0, r0, 8)
    cmp(r1, r5)
    bcs(OUTSIDE)
    data(2, 0x5C5A)  # ldrb r2, [r3, r1]
    lsl(r2, r2, 8)
    add(r0, r0, r2)
    label(OUTSIDE)
    cmp(r6, r5)
    beq(FIRST)
    mov(r2, r0)
    lsl(r2, r7)
    lsr(r2, r2, 8)
    data(2, 0x55A2)  # strb r2, [r4, r6]
    label(FIRST)
    sub(r1, 1)
    sub(r6, 1)
    bpl(BYTE)

    pop({r2, r5, r6})  # right, units, across
    sub(r1, r5, 1)
    lsr(r3, r1, 3)
    lsl(r1, r1, 29)
    lsr(r1, r1, 29)
    mov(r7, 0x7F)
    lsr(r7, r1)
    data(2, 0x5CE0)  # ldrb r0, [r4, r3]
    bic(r0, r7)
    data(2, 0x54E0)  # strb r0, [r4, r3]: the last byte, less its spare bits
    sub(r1, r6, r2)  # r1: the first column to clear
    cmp(r2, 0)
    bgt(SIZED)
    beq(CLEARED)
    neg(r2, r2)
    mov(r1, 0)
    label(SIZED)
    cmp(r2, r6)
    ble(COLUMN)
    mov(r2, r6)
    mov(r1, 0)
    label(COLUMN)
    push({r1, r2})
    label(CLEAR)
    mov(r2, 7)
    bic(r2, r1)
    mov(r7, 1)
    lsl(r7, r2)
    lsr(r3, r1, 3)
    data(2, 0x5CE0)  # ldrb r0, [r4, r3]
    bic(r0, r7)
    data(2, 0x54E0)  # strb r0, [r4, r3]
    add(r1, r1, r6)
    cmp(r1, r5)
    blt(CLEAR)
    pop({r1, r2})
    add(r1, 1)
    sub(r2, 1)
    bne(COLUMN)

    label(CLEARED)
    mov(r0, 0)
    data(2, 0x44A4)  # add r12, r4
    label(WORD)
    data(2, 0xCC02)  # ldm r4!, {r1}
    cmp(r1, 0)
    beq(COUNTED)
    label(BIT)
    add(r0, 1)
    sub(r2, r1, 1)
    and_(r1, r2)
    bne(BIT)
    label(COUNTED)
    data(2, 0x4564)  # cmp r4, r12
    bcc(WORD)
