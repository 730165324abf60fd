/* Makes a value that fits a type in memory. It is all from `calloc`, so the function may free it. */

enum { ROOM_IN_ARGUMENT = 4096, ROOM_IN_ITEM = 64 };

static void store(const Type *type, Value value, void *place);

/* The distance from one item to the next. */
static size_t stride_of(const Type *item, Value items) {
    if (item->size || item->kind != GRADER_ARRAY) return item->size;
    return grader_count(grader_first(items)) * item->parts[0]->size;
}

static void store_items(const Type *item, Value value, char *place) {
    if (*value == 's') {
        size_t length;
        const char *text = grader_text(value, &length);
        copy_bytes(place, text, length);
        return;
    }
    const size_t stride = stride_of(item, value);
    for EACH(each, value) {
        store(item, each, place);
        place += stride;
    }
}

/* With `spare` items of zeros after them. */
static void *make_items(const Type *item, Value value, size_t spare) {
    char *items = allocate(grader_count(value) + spare, stride_of(item, value));
    store_items(item, value, items);
    return items;
}

void *grader_make_items(const Type *item, Value value) { return make_items(item, value, 0); }

void *grader_make(const Type *type, Value value) {
    void *place = allocate(1, type->size);
    store(type, value, place);
    return place;
}

/* A string may grow by `room`. A list ends in a zero, for a function that is not told its length. */
static void *make_pointee(const Type *item, Value value, size_t room) {
    if (*value == 'n') return NULL;
    if (list_fields(item).is_list) return grader_make(item, value);
    return make_items(item, value, *value == 's' ? grader_count(value) + room : 1);
}

static void store_struct(const Type *type, Value value, char *place) {
    const ListFields fields = list_fields(type);
    Value item = grader_first(value);
    for (int at = 0; at < type->count; at++) {
        if (!fields.is_list) {
            store(type->parts[at], item, place + type->offsets[at]);
            item = grader_next(item);
        } else if (at == fields.items) {
            store(type->parts[at], value, place + type->offsets[at]);
        } else {
            const Integer length = {.magnitude = grader_count(value)};
            store_integer(type->parts[at], length, place + type->offsets[at]);
        }
    }
}

static void store(const Type *type, Value value, void *place) {
    if (type->kind == GRADER_ARRAY) {
        store_items(type->parts[0], value, place);
    } else if (type->construct) {
        type->construct(type, value, place);
    } else if (type->kind == GRADER_POINTER) {
        *(void **)place = make_pointee(type->parts[0], value, ROOM_IN_ITEM);
    } else if (type->kind == GRADER_STRUCT) {
        store_struct(type, value, place);
    } else if (type->kind == GRADER_FLOAT && type->size == sizeof(float)) {
        *(float *)place = strtof(value + 1, NULL);
    } else if (type->kind == GRADER_FLOAT && type->size == sizeof(double)) {
        *(double *)place = strtod(value + 1, NULL);
    } else if (type->kind == GRADER_FLOAT) {
        *(long double *)place = strtold(value + 1, NULL);
    } else if (type->kind != GRADER_VOID) {
        store_integer(type, integer_of(value), place);
    }
}

/* For a memory check to see a step past the end, there is no room that the function has no right to. */
static void *make_exactly(const Type *type, Value value, int is_told_length) {
    const Type *item = type->parts[0];
    if (*value == 'n' || list_fields(item).is_list) return NULL;
    if (*value == 's') return type->is_read_only ? make_items(item, value, 1) : NULL;
    if (!is_told_length) return NULL;
    return grader_count(value) ? make_items(item, value, 0) : allocate(1, 1);
}

static void *make_argument(const Type *type, Value value, int is_told_length) {
    if (type->kind != GRADER_POINTER) return grader_make(type, value);
    void **pointer = allocate(1, sizeof *pointer);
    if (IS_CHECKED) *pointer = make_exactly(type, value, is_told_length);
    if (*pointer) return pointer;
    /* Any other argument may be added to the end of a string. */
    *pointer = make_pointee(type->parts[0], value, ROOM_IN_ARGUMENT + 4 * request_length);
    return pointer;
}
