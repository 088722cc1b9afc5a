"""Turkish."""

NAMES = "turkish türkçe"
STEMMER = "turkish"

STOP_WORDS = """ama bana ben beni benim bir biz bu çok da daha de değil en gibi göre hangi her
için ile ise kaç kadar ki kim kimdir mi mı mu mü nasıl ne neden nedir nerede o olan olarak önce
sen sonra şu var ve veya ya yok"""

COURTESIES = "teşekkürler merhaba evet tamam lütfen devam"
