/* The descriptions of types, and what the names of fields and parameters tell of them. */

void *grader_anything = &grader_anything;

Type *grader_new_type(enum grader_kind kind, size_t size) {
    Type *type = allocate(1, sizeof *type);
    type->kind = kind;
    type->size = size;
    return type;
}

void grader_add_part(Type *type, const Type *part, const char *name, size_t offset) {
    if (type->count == GRADER_MOST_PARTS) {
        type->kind = GRADER_UNKNOWN;
        return;
    }
    type->parts[type->count] = part;
    type->names[type->count] = name;
    type->offsets[type->count++] = offset;
}

Type *grader_array_of(const Type *item, size_t size) {
    Type *type = grader_new_type(GRADER_ARRAY, size);
    grader_add_part(type, item, "", 0);
    return type;
}

Type *grader_pointer_to(const Type *item, int is_read_only) {
    Type *type = grader_array_of(item, sizeof(void *));
    type->kind = GRADER_POINTER;
    type->is_read_only = is_read_only;
    return type;
}

void grader_start_struct(Type *type, size_t size) {
    type->kind = GRADER_STRUCT;
    type->size = size;
}

static int is_integer(const Type *type) {
    return type->kind == GRADER_SIGNED || type->kind == GRADER_UNSIGNED;
}

static int is_byte(const Type *type) {
    return type->kind == GRADER_CHAR || (is_integer(type) && type->size == 1);
}

/* A pointer or an array. */
static int is_row(const Type *type) {
    return type->kind == GRADER_POINTER || type->kind == GRADER_ARRAY;
}

static size_t capacity_of(const Type *array) {
    return array->parts[0]->size ? array->size / array->parts[0]->size : 0;
}

static int holds(const Type *type, Integer integer) {
    const int is_signed =
        type->kind == GRADER_SIGNED || (type->kind == GRADER_CHAR && (char)-1 < 0);
    const Magnitude most = ~(Magnitude)0 >> (8 * (sizeof most - type->size) + (size_t)is_signed);
    if (integer.is_huge) return 0;
    return integer.is_negative ? is_signed && integer.magnitude - 1 <= most
                               : integer.magnitude <= most;
}

static void store_integer(const Type *type, Integer integer, void *place) {
    const Magnitude bits = integer.is_negative ? -integer.magnitude : integer.magnitude;
    /* Every machine that the grader runs on is little-endian. */
    copy_bytes(place, &bits, type->size);
}

static Integer load_integer(const Type *type, const void *place) {
    const int is_negative =
        type->kind == GRADER_SIGNED && ((const signed char *)place)[type->size - 1] < 0;
    Magnitude bits = is_negative ? ~(Magnitude)0 : 0;
    copy_bytes(&bits, place, type->size);
    return (Integer){.magnitude = is_negative ? -bits : bits, .is_negative = is_negative};
}

/* Whether a name is one of the lower-case `words`, or has in it one that starts with `*`. */
static int is_named(const char *name, const char *words) {
    while (*words) {
        const int is_part = *words == '*';
        words += is_part;
        for (const char *start = name; *start && (is_part || start == name); start++) {
            size_t at = 0;
            while (words[at] > ' ' && (start[at] | 0x20) == words[at]) at++;
            if (words[at] <= ' ' && (is_part || !start[at])) return 1;
        }
        while (*words && *words++ != ' ') continue;
    }
    return 0;
}

static int is_named_as_length(const char *name) {
    return is_named(name, "n m sz used *len *size *count *cnt *rows *cols *columns");
}

/* The fields of a struct that is a list: its items, how many there are, and perhaps its room. */
typedef struct {
    int is_list, items, length;
} ListFields;

static ListFields list_fields(const Type *type) {
    int rows = 0, lengths = 0, rooms = 0;
    ListFields fields = {0};
    if (type->kind != GRADER_STRUCT) return fields;
    for (int at = 0; at < type->count; at++) {
        if (is_row(type->parts[at])) {
            rows++, fields.items = at;
        } else if (is_integer(type->parts[at]) && is_named(type->names[at], "*cap *max *alloc")) {
            rooms++;
        } else if (is_integer(type->parts[at])) {
            lengths++, fields.length = at;
        }
    }
    if (rows != 1 || lengths != 1 || type->count != 2 + rooms) return fields;
    const Type *row = type->parts[fields.items];
    const enum grader_kind item = row->parts[0]->kind;
    const char *name = type->names[fields.length];
    if (item == GRADER_CHAR) {
        /* A word and its count are a pair. */
        fields.is_list = is_named(name, "*len *size");
    } else if (item == GRADER_STRUCT) {
        /* Neither a node nor the head of a linked list points to an array. */
        const Type *node = row->parts[0];
        fields.is_list = 1;
        for (int at = 0; at < node->count; at++) {
            fields.is_list &= !is_row(node->parts[at]) || node->parts[at]->parts[0] != node;
        }
    } else {
        fields.is_list = row->kind == GRADER_POINTER || is_named_as_length(name);
    }
    return fields;
}
