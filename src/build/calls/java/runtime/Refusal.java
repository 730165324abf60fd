package grader_call;

/** Why there is no value to give. */
final class Refusal extends Exception {
    private static final long serialVersionUID = 1;

    /** The word with which the reply begins. */
    final String word;

    Refusal(String word, String sentence) {
        super(sentence, null, false, false);
        this.word = word;
    }

    static Refusal misfit(String sentence) {
        return new Refusal("misfit", sentence);
    }

    static Refusal unclear(String sentence) {
        return new Refusal("unclear", sentence);
    }

    boolean isUnclear() {
        return word.equals("unclear");
    }
}
