/* Writes a result in the notation of replies. */

enum { MOST_BYTES = 8 << 20, MOST_DEPTH = 200, MOST_DESCRIPTION = 200, MOST_SENTENCE = 600 };

/* With room for the word before the value. */
static char reply[MOST_BYTES + sizeof "[s8:returned" - 1];
static size_t reply_length;
static int depth, has_result;

/* The parameter through which the function gives the length of its result. */
static const Type *result_length_type;
static const void *result_length;

/* What a function returns is no leak. So a copy of the result is kept, and in C++, where that does not
   outlive a destructor, the program ends while the result is still there. */
static void *volatile kept_result;
static int ends_at_result;

static void refuse_size(void) {
    grader_start_reply("too-large");
    grader_finish();
}

static void put_bytes(const char *bytes, size_t count) {
    if (count > sizeof reply - reply_length) refuse_size();
    copy_bytes(reply + reply_length, bytes, count);
    reply_length += count;
}

static void put_text(const char *text) { put_bytes(text, length_of(text)); }

void grader_put_mark(char mark) {
    depth += is_opening(mark) - is_end(&mark);
    if (depth > MOST_DEPTH) refuse_size();
    put_bytes(&mark, 1);
}

static void put_digits(Magnitude number) {
    if (number >= 10) put_digits(number / 10);
    grader_put_mark((char)('0' + number % 10));
}

/* How many of the bytes, from the first, are UTF-8. */
static size_t valid_length(const char *text, size_t length) {
    const unsigned char *bytes = (const unsigned char *)text;
    const unsigned long least[] = {0, 0x80, 0x800, 0x10000};
    size_t at = 0;
    while (at < length) {
        const size_t more = bytes[at] < 0x80 ? 0 : bytes[at] < 0xe0 ? 1 : bytes[at] < 0xf0 ? 2 : 3;
        if (more >= length - at || (more && bytes[at] < 0xc0) || bytes[at] > 0xf4) break;
        unsigned long code = bytes[at] & (0x7fu >> more);
        for (size_t next = at + 1; next <= at + more; next++) {
            if ((bytes[next] & 0xc0) != 0x80) return at;
            code = code << 6 | (bytes[next] & 0x3f);
        }
        if (code < least[more] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) break;
        at += more + 1;
    }
    return at;
}

static void put_counted(char mark, const char *text, size_t length) {
    length = valid_length(text, length);
    grader_put_mark(mark);
    put_digits(length);
    grader_put_mark(':');
    put_bytes(text, length);
}

/* It is cut short where it is not text. */
void grader_put_message(const char *text, size_t length) { put_counted('s', text, length); }

void grader_put_string(const char *text, size_t length) {
    if (length > MOST_BYTES) refuse_size();
    const size_t valid = valid_length(text, length);
    if (valid == length) {
        put_counted('s', text, length);
        return;
    }
    char description[MOST_DESCRIPTION];
    snprintf(description, sizeof description, "a string with the byte 0x%02x, which is not text",
             (unsigned char)text[valid]);
    put_counted('o', description, length_of(description));
}

void grader_start_reply(const char *word) {
    reply_length = 0;
    depth = 0;
    put_text("[");
    put_counted('s', word, length_of(word));
}

__attribute__((noreturn)) static void refuse(const char *word, const char *sentence) {
    grader_start_reply(word);
    put_counted('s', sentence, length_of(sentence));
    grader_finish();
}

/* Takes `Point` from `void name() [with T = Point]`. */
static const char *type_in(const char *signature, size_t *length) {
    while (*signature && !starts_with(signature, "= ")) signature++;
    const size_t rest = length_of(signature);
    *length = rest < 3 ? 0 : rest - 3 < MOST_DESCRIPTION ? rest - 3 : MOST_DESCRIPTION;
    return *length ? signature + 2 : signature;
}

void grader_put_other(const char *signature) {
    size_t length;
    const char *name = type_in(signature, &length);
    put_counted('o', name, length);
}

void grader_refuse_result(const char *signature) {
    size_t length;
    const char *name = type_in(signature, &length);
    char sentence[MOST_SENTENCE];
    snprintf(sentence, sizeof sentence, "The grader cannot read a result of the type %.*s.",
             (int)length, name);
    refuse("unclear", sentence);
}

static void put_float(const Type *type, const void *place) {
    const int is_short = type->size == sizeof(float);
    const double number = is_short                       ? *(const float *)place
                          : type->size == sizeof(double) ? *(const double *)place
                                                         : (double)*(const long double *)place;
    char digits[40];
    snprintf(digits, sizeof digits, "%.*g", is_short ? 9 : 17, number);
    /* The student's code may have set a locale. */
    for (char *at = digits; *at; at++) *at = *at == ',' ? '.' : *at;
    grader_put_mark(is_short ? 'g' : 'd');
    put_text(starts_with(digits, "-nan") ? "nan" : digits);
    grader_put_mark(';');
}

static void put_items(const Type *item, const char *items, size_t count) {
    grader_put_mark('[');
    for (size_t at = 0; at < count; at++) grader_put(item, items + at * item->size);
    grader_put_mark(']');
}

static void put_with_length(const Type *row, const void *place, Integer length) {
    const int is_array = row->kind == GRADER_ARRAY;
    const char *items = is_array ? place : *(const char *const *)place;
    const size_t count = (size_t)length.magnitude;
    const int is_string = row->parts[0]->kind == GRADER_CHAR;
    if (!items && (count || is_string)) {
        grader_put_mark('n');
    } else if (length.is_negative || (is_array && count > capacity_of(row))) {
        const char *description = "an array with an impossible length";
        put_counted('o', description, length_of(description));
    } else if (count > MOST_BYTES) {
        refuse_size();
    } else if (is_string) {
        /* The length may be that of the buffer, with its terminator. */
        grader_put_string(items, count - (count && !items[count - 1]));
    } else {
        put_items(row->parts[0], items, count);
    }
}

static void put_struct(const Type *type, const char *place) {
    const ListFields fields = list_fields(type);
    if (fields.is_list) {
        const Integer length =
            load_integer(type->parts[fields.length], place + type->offsets[fields.length]);
        put_with_length(type->parts[fields.items], place + type->offsets[fields.items], length);
        return;
    }
    grader_put_mark('(');
    for (int at = 0; at < type->count; at++) grader_put(type->parts[at], place + type->offsets[at]);
    grader_put_mark(')');
}

static size_t length_within(const char *text, size_t most) {
    size_t length = 0;
    while (length < most && text[length]) length++;
    return length;
}

static void put_pointer(const Type *item, const char *pointer) {
    if (!pointer) {
        grader_put_mark('n');
    } else if (item->kind == GRADER_CHAR) {
        grader_put_string(pointer, length_within(pointer, MOST_BYTES + 1));
    } else if (list_fields(item).is_list) {
        put_struct(item, pointer);
    } else {
        refuse("unclear", "The result has a pointer, and nothing says how many values it points to.");
    }
}

void grader_put(const Type *type, const void *place) {
    if (type->put) {
        type->put(place);
    } else if (type->kind == GRADER_VOID) {
        grader_put_mark('n');
    } else if (type->kind == GRADER_BOOL) {
        grader_put_mark(*(const char *)place ? 't' : 'f');
    } else if (type->kind == GRADER_CHAR) {
        grader_put_string(place, 1);
    } else if (is_integer(type)) {
        const Integer integer = load_integer(type, place);
        put_text(integer.is_negative ? "i-" : "i");
        put_digits(integer.magnitude);
        grader_put_mark(';');
    } else if (type->kind == GRADER_FLOAT) {
        put_float(type, place);
    } else if (type->kind == GRADER_POINTER) {
        put_pointer(type->parts[0], *(const char *const *)place);
    } else if (type->kind == GRADER_ARRAY && type->parts[0]->size) {
        const size_t length =
            type->parts[0]->kind == GRADER_CHAR ? length_within(place, type->size) : type->size;
        if (length < type->size) {
            grader_put_string(place, length);
        } else {
            put_items(type->parts[0], place, capacity_of(type));
        }
    } else if (type->kind == GRADER_STRUCT) {
        put_struct(type, place);
    } else {
        refuse("unclear", "The grader cannot read a result of this type.");
    }
}

void grader_return(const Type *type, const void *place) {
    grader_start_reply("returned");
    if (result_length) {
        put_with_length(type, place, load_integer(result_length_type, result_length));
    } else {
        grader_put(type, place);
    }
    has_result = 1;
    if (ends_at_result) grader_finish();
    if (IS_CHECKED && type->kind != GRADER_VOID && type->kind != GRADER_ARRAY) {
        kept_result = allocate(1, type->size);
        copy_bytes(kept_result, place, type->size);
    }
}
