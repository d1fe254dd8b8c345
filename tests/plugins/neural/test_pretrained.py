"""An encoder either works or is refused. None is trained on garbage."""

import shutil

import pytest

from srlfw import SrlfwError

pytestmark = pytest.mark.encoder

SMALL = {"vocab_size": 300, "hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2}


@pytest.fixture
def pretrained():
    from srlfw_neural import pretrained

    return pretrained


@pytest.fixture
def folder(tmp_path, pretrained):
    pretrained.write_random_encoder(tmp_path / "tiny")
    return tmp_path / "tiny"


def replace_model(folder, kind, **options):
    from transformers import AutoConfig, AutoModel

    AutoModel.from_config(AutoConfig.for_model(kind, **options)).save_pretrained(folder)


def test_a_folder_with_no_tokenizer_is_refused(folder, pretrained):
    for file in [*folder.glob("tokenizer*"), *folder.glob("vocab*")]:
        file.unlink()
    with pytest.raises(SrlfwError, match="tokenizer"):
        pretrained.load_pretrained(folder)


def test_weights_whose_keys_do_not_match_are_refused(folder, pretrained):
    from safetensors.torch import load_file, save_file

    shutil.move(folder / "model.safetensors", "old")
    save_file(
        {f"other.{key}": value for key, value in load_file("old").items()}, folder / "model.safetensors"
    )
    with pytest.raises(SrlfwError, match="weights lack"):
        pretrained.load_pretrained(folder)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("t5", {"d_model": 8, "d_ff": 8, "d_kv": 4, "num_layers": 1, "num_heads": 2}),
        ("bart", {"d_model": 16, "encoder_layers": 1, "decoder_layers": 1}),
    ],
)
def test_a_model_with_a_decoder_is_refused(folder, pretrained, kind, options):
    replace_model(folder, kind, vocab_size=20, **options)
    with pytest.raises(SrlfwError, match="has a decoder"):
        pretrained.load_pretrained(folder)


def test_a_model_with_no_limit_gets_the_usual_window(folder, pretrained):
    replace_model(folder, "xlnet", vocab_size=20, d_model=8, n_layer=1, n_head=2, d_inner=8)
    windows = pretrained.load_pretrained(folder).windows
    assert windows.size == 512
    assert windows.of([["a", "b"]])[2].tolist() == [[-1, 0, 1, -1]]


def test_words_keep_the_space_before_them(folder, pretrained):
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import PreTrainedTokenizerFast

    pieces = Tokenizer(models.BPE({"a": 0, "b": 1, "Ġ": 2, "Ġa": 3, "Ġb": 4}, [("Ġ", "a"), ("Ġ", "b")]))
    pieces.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    PreTrainedTokenizerFast(tokenizer_object=pieces).save_pretrained(folder)
    tokens = dict.fromkeys(
        ["pad_token_id", "bos_token_id", "eos_token_id", "cls_token_id", "sep_token_id"], 0
    )
    replace_model(folder, "modernbert", intermediate_size=8, **SMALL, **tokens)
    assert pretrained.load_pretrained(folder).windows.of([["a", "b"]])[0].tolist() == [[3, 4]]


@pytest.mark.parametrize(
    ("cuda", "mps", "device"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")]
)
def test_which_device_trains(pretrained, monkeypatch, cuda, mps, device):
    monkeypatch.setattr("torch.cuda.is_available", lambda: cuda)
    monkeypatch.setattr("torch.backends.mps.is_available", lambda: mps)
    assert pretrained.device_for(None).type == device
    assert pretrained.device_for(False).type == "cpu"
    if device == "cpu":
        with pytest.raises(SrlfwError, match="finds no GPU"):
            pretrained.device_for(True)


def test_emulated_bfloat16_is_not_used(pretrained, monkeypatch):
    import torch

    monkeypatch.setattr("torch.cuda.is_bf16_supported", lambda including_emulation=True: including_emulation)
    assert not pretrained.has_bfloat16(torch.device("cuda"))


def test_one_job_is_one_thread(pretrained):
    import torch

    with pretrained.threads(3):
        with pretrained.seeded(0, jobs=1):
            assert torch.get_num_threads() == 1
        assert torch.get_num_threads() == 3
