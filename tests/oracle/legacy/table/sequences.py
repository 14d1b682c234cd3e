import numpy as np

from tests.oracle.legacy.case import Lod, case, f32, i32, i64, in_paddle2, real, unit

LENGTHS = [2, 1, 3]
X, OTHER, COLUMN = Lod(real(6, 2), LENGTHS), Lod(unit(4, 2), [1, 2, 1]), Lod(real(6, 1), LENGTHS)
GAPPED = Lod(real(6, 2), [2, 0, 4])
POOL, PAD = "sequence_pool Out MaxIndex~", "sequence_pad Out Length"
LSTM = "lstm Hidden Cell BatchGate~ BatchCellPreAct~"
GRU = "gru Hidden BatchGate~ BatchResetHiddenPrev~ BatchHidden~"
GRU_UNIT, RNN = "gru_unit Hidden Gate ResetHiddenPrev", "rnn Out DropoutState~ Reserve~ State"
LSTM_INPUTS = {"Input": Lod(real(6, 8), LENGTHS), "Weight": real(2, 8)}
GRU_INPUTS = {"Input": Lod(real(6, 6), LENGTHS), "Weight": real(2, 6)}
GRU_STEP = {"Input": real(3, 6), "HiddenPrev": real(3, 2), "Weight": real(2, 6)}
TAGS = {"Input": real(2, 3, 4), "Transition": real(4, 4), "Length": i64(3, 2)}
TOKENS = i32(0, 1, 1, 2, 0, 2, 2, 2)
LABELS = i64(0, 1, 1, 0, 1, 0)[:, None]


def recurrent(gates, layers=1, directions=1):
    """The inputs and sizes of an `rnn` with 3 features and 2 hidden units."""
    widths = [
        3 if layer == 0 else 2 * directions for layer in range(layers) for _ in range(directions)
    ]
    matrices = [
        real(2 * gates, n, low=-1 - i / 9, high=1) for i, w in enumerate(widths) for n in (w, 2)
    ]
    biases = [real(2 * gates, low=-i) for i in range(len(matrices))]
    states = [real(len(widths), 2, 2, low=-i) for i in range(2 if gates == 4 else 1)]
    sizes = {"input_size": 3, "hidden_size": 2, "num_layers": layers, "is_bidirec": directions == 2}
    return {"Input": real(4, 2, 3), "PreState": states, "WeightList": matrices + biases, **sizes}


def lstm_step(x, cell, forget_bias):
    entry, forget, output, candidate = np.split(x, 4, 1)
    cell = cell / (1 + np.exp(-forget - forget_bias)) + np.tanh(candidate) / (1 + np.exp(-entry))
    return cell, np.tanh(cell) / (1 + np.exp(-output))


CASES = [
    case(RNN, **recurrent(1), is_test=True),
    case(RNN, **recurrent(3), mode="GRU", SequenceLength=i32(4, 2), seed=1),
    case(f"{RNN}*2", **recurrent(4, 2, 2), mode="LSTM", is_test=True, dropout_prob=0.5),
    case("viterbi_decode Scores Path", **TAGS),
    case("viterbi_decode Scores Path", **TAGS, include_bos_eos_tag=False),
    case("gather_tree", Ids=np.int64(unit(3, 2, 2) * 9), Parents=np.int64(real(3, 2, 2) > 0)),
    case(GRU_UNIT, **GRU_STEP),
    case(GRU_UNIT, **GRU_STEP, Bias=real(1, 6), activation=3, gate_activation=2, origin_mode=True),
    case("lstm_unit C H", X=real(3, 8), C_prev=real(3, 2), forget_bias=0.5).gives(
        *lstm_step(real(3, 8), real(3, 2), 0.5)
    ),
    case("ctc_align Output OutputLength", Input=TOKENS.reshape(2, 4), InputLength=i32([4], [3])),
    case(
        "ctc_align Output OutputLength",
        Input=TOKENS.reshape(2, 4),
        InputLength=i32([4], [3]),
        blank=1,
        merge_repeated=False,
        padding_value=9,
    ),
    case(
        "crf_decoding ViterbiPath",
        Emission=real(2, 3, 2),
        Transition=real(4, 2),
        Length=i64([3], [2]),
    ),
    *in_paddle2(
        case(LSTM, **LSTM_INPUTS, Bias=real(1, 14), is_test=True),
        case(
            LSTM,
            **LSTM_INPUTS,
            Bias=real(1, 8),
            H0=real(3, 2),
            C0=unit(3, 2),
            use_peepholes=False,
            is_reverse=True,
        ),
        case(
            LSTM,
            **LSTM_INPUTS,
            Bias=real(1, 14),
            gate_activation="tanh",
            cell_activation="relu",
            candidate_activation="sigmoid",
        ),
        case(GRU, **GRU_INPUTS, is_test=True),
        case(GRU, **GRU_INPUTS, Bias=real(1, 6), H0=real(3, 2), is_reverse=True, origin_mode=True),
        case(GRU, **GRU_INPUTS, activation="relu", gate_activation="tanh"),
        case("lod_reset", X=real(6, 2), target_lod=[0, 4, 6]),
        case("lod_reset", X=X, Y=GAPPED),
        case("lod_reset", X=X, Y=i32(0, 1, 6)),
        case("lod_reset", X=X, target_lod=[0, 1, 2, 3, 5, 6], append=True),
        case(POOL, X=X, is_test=True),
        *(
            case(POOL, X=GAPPED, pooltype=kind, pad_value=7.0)
            for kind in ("SUM", "SQRT", "MAX", "FIRST", "LAST")
        ),
        case("sequence_softmax", X=COLUMN),
        case("sequence_reverse Y", X=X),
        case(PAD, X=X, PadValue=f32(7)),
        case(PAD, X=X, PadValue=f32(7, 8), padded_length=4),
        case("sequence_unpad", X=real(2, 3, 2), Length=i64(1, 3)),
        case("sequence_unpad", X=real(2, 3), Length=i64(1, 3)),
        case("sequence_concat", X=[X, OTHER]),
        case("sequence_conv", X=X, Filter=real(4, 3), contextLength=2),
        case(
            "sequence_conv",
            X=X,
            Filter=real(6, 3),
            contextLength=3,
            contextStart=-1,
            PaddingData=real(2, 2),
            paddingTrainable=True,
        ),
        case(
            "sequence_conv",
            X=X,
            Filter=real(6, 3),
            contextLength=3,
            contextStart=-1,
            PaddingData=real(2, 2),
        ),
        case("sequence_expand", X=real(3, 2), Y=X),
        case("sequence_expand", X=OTHER, Y=X, ref_level=0),
        case("sequence_expand_as", X=real(3, 2), Y=X),
        case("im2sequence", X=real(2, 2, 3, 4), kernels=[3, 1]),
        case(
            "im2sequence", X=real(2, 2, 3, 4), kernels=[2, 2], strides=[2, 1], paddings=[1, 0, 0, 2]
        ),
        case("crf_decoding ViterbiPath", Emission=X, Transition=real(4, 2)),
        case(
            "crf_decoding ViterbiPath",
            Emission=X,
            Transition=real(4, 2),
            Label=Lod(LABELS, LENGTHS),
        ),
        case("ctc_align Output", Input=Lod(TOKENS[:, None], [5, 3])),
        case("ctc_align Output", Input=Lod(TOKENS[:, None], [5, 3]), blank=2, merge_repeated=False),
        case("ctc_align Output", Input=Lod(0 * TOKENS[:, None], [5, 3])),
    ),
]
