"""Patterns for a subject that plainly says "fixed" or "added", in languages other than English and Chinese.

In most the verb comes first. In German, Dutch, Turkish, Japanese and Korean it may come last.
"""

FIXED = r"""
    ^ (?: (?:ис|по)правл\w* | (?:ис|по)правил\w* | исправить | (?:по)?чин\w+ | (?:по)?фикс(?:ил\w*)?
        | устран\w+ | виправ\w+ | corrig\w+ | correg\w+
        | correcci[oó]n\w* | corre[cç]{1,2}(?:[aã]o|[oõ]es) | correctif | correction\ (?:de|du|des|d')
        | corrett[oai] | correzion[ei] | arregl\w+ | solucion\w+ | consert\w+ | r[ée]par(?:e|é|ation) | r[ée]sou[dt]\w*
        | beheb\w+ | korrigier\w+ | fehlerbehebung | napraw\w+ | popraw\w+ | perbaik\w+ | memperbaiki | sửa
      ) \b
    | \b (?: behoben | korrigiert | gefixt | repariert | opgelost | düzeltildi | giderildi | düzeltme\w* ) $
    | (?: 修正 | 解消 ) (?:する|した|しました)? $ | (?: 不具合 | バグ ) (?:を|の)? (?: 修正 | 対応 )
    | (?: 수정 | 해결 ) (?:함|했음|했습니다|\ 완료)? $
"""

ADDED = r"""
    ^ (?: добав\w+ | реализ\w+ | дода(?:но|в|ла|ти|на|ний)
        | a[ñn]ad\w+ | agreg\w+ | adicion\w+ | acrescent\w+ | implementa(?:r|d[oa]|ndo|ción|ção)? | ajout\w* | aggiun\w+
        | f[uü]ge | dodan\w+ | doda(?:j|ł\w*) | tambah\w* | menambah\w* | thêm
      ) \b
    | \b (?: hinzugefügt | hinzufügen | ergänzt | implementiert | toegevoegd | eklendi ) $
    | (?: 追加 | 実装 ) (?:する|した|しました)? $
    | (?: 추가 | 구현 ) (?:함|했음|했습니다|\ 완료)? $
"""
